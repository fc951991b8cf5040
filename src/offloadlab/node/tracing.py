"""Recording each case's transfers, in a launch of its own that is never timed."""

from __future__ import annotations

import contextlib
from collections.abc import Container
from pathlib import Path

from offloadlab.node.bench import Bench, OutOfTime
from offloadlab.node.formats import Batch, Case, Record, Trace
from offloadlab.node.journal import Journal
from offloadlab.node.process import OUTPUT_CAP, shorten
from offloadlab.node.recorders import Unavailable
from offloadlab.node.recording import FORMAT, Recording, State, Stream, to_text
from offloadlab.node.traced_launch import TracedLaunch, launch_traced, place_recorder


def add_traces(
    batch: Batch, bench: Bench, journal: Journal, among: Container[str] | None = None
) -> None:
    """With `among`, the other cases get only the traces that the journal already has."""
    for record in batch["records"]:
        wanted = among is None or record["case"]["case_id"] in among
        if record["status"] == "ok" and (wanted or journal.entries("trace", record["key"])):
            with contextlib.suppress(OutOfTime):
                record["trace"] = _trace(record, bench, journal)


def _without_log(status: str, reason: str) -> Trace:
    return Trace(status=status, reason=reason, format="", log="")


def _trace(record: Record, bench: Bench, journal: Journal) -> Trace:
    case = record["case"]
    if case["device"] == "host":
        return _without_log("unsupported", "the host has no transfers")
    if case["case_id"] in bench.plan["search_samples"]:
        return _without_log("unsupported", "a short search traces only its winner")
    if earlier := journal.entries("trace", record["key"]):
        kept: Trace = earlier[-1]["trace"]
        return kept
    if obstacle := bench.obstacle(case):
        return _without_log("not_run", obstacle.reason)
    trace = _best_trace(case, bench)
    if trace["status"] in ("ok", "failed"):
        journal.append("trace", key=record["key"], case_id=case["case_id"], trace=trace)
    return trace


def _best_trace(case: Case, bench: Bench) -> Trace:
    """The recorders' account if it is whole, and otherwise the runtime's log."""
    settled = bench.settled(case)
    recorders, lacking = _recorders(case, bench)
    trace = _without_log("unsupported", "; ".join(["its runtime logs no transfers", *lacking]))
    if recorders:
        # A log names what CUPTI can't. OMPT has the names, and the log would only slow it.
        log_variables = {} if "ompt" in recorders else settled.trace_env
        traced = launch_traced(bench, case, recorders, log_variables)
        trace = _as_recording(traced, logged=bool(log_variables))
        if trace["status"] != "failed":
            return trace
        if log_variables and traced.launch.verdict.status == "ok":
            return _as_log(traced, settled.trace_format)
    if not settled.trace_format:
        return trace
    return _as_log(launch_traced(bench, case, {}, settled.trace_env), settled.trace_format)


def _recorders(case: Case, bench: Bench) -> tuple[dict[str, Path], list[str]]:
    placed, lacking = {}, []
    for name in bench.settled(case).recorders:
        try:
            placed[name] = place_recorder(name, bench.builds, bench.environment(case))
        except Unavailable as error:
            lacking.append(str(error))
    return placed, lacking


def _as_recording(traced: TracedLaunch, logged: bool) -> Trace:
    if traced.launch.verdict.status != "ok":
        return _as_log(traced, "")
    # Too few copies would pass for the program's fault.
    unsound = {stream.recorder for stream in traced.streams if not _is_whole(stream)}
    streams = [stream for stream in traced.streams if stream.recorder not in unsound]
    blind = any(stream.state & State.NO_CALLBACKS for stream in streams)
    # A recording with no launch is kept if it shows that there was none.
    watched = any(stream.state & (State.WATCHING | State.NO_DEVICES) for stream in streams)
    if not any(stream.saw_a_launch for stream in streams) and (blind or unsound or not watched):
        problem = next(filter(None, (stream.problem for stream in traced.streams)), "")
        cause = "lost some events" if unsound else "saw no kernel launch"
        return _without_log("failed", problem or f"the tracer {cause}")
    log = traced.log if logged or blind else []
    text = to_text(Recording(traced.launch.seconds, streams, log))
    if len(text) > OUTPUT_CAP:
        return _without_log("failed", f"its recording is over {OUTPUT_CAP // 2**20} MiB")
    return Trace(status="ok", reason="", format=FORMAT, log=text)


def _is_whole(stream: Stream) -> bool:
    """OMPT's events are kept as they happen, and CUPTI's last ones only when the program exits."""
    if stream.lost or stream.state & State.UNSAVED_EVENTS:
        return False
    return stream.recorder == "ompt" or bool(stream.state & State.FINISHED)


def _as_log(traced: TracedLaunch, log_format: str) -> Trace:
    verdict = traced.launch.verdict
    if verdict.status == "ok":
        log = "".join(f"{line}\n" for line in traced.log)
        return Trace(status="ok", reason="", format=log_format, log=log)
    status = "not_run" if verdict.status == "not_run" else "failed"
    log = shorten(traced.launch.output)
    return Trace(status=status, reason=verdict.reason, format=log_format, log=log)
