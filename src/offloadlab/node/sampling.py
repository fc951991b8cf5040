"""Taking a batch's samples: interleaved, journalled, and no more than the intervals need."""

from __future__ import annotations

import random
import sys
import time
from collections import defaultdict
from collections.abc import Container, Iterable

from offloadlab.node.bench import Bench
from offloadlab.node.best import as_best, winner
from offloadlab.node.environment import loaded_modules
from offloadlab.node.files import digest
from offloadlab.node.formats import Case, Launched, Sampling
from offloadlab.node.intervals import is_precise
from offloadlab.node.journal import Entry, Journal
from offloadlab.node.privacy import recordable
from offloadlab.node.process import shorten
from offloadlab.node.provenance import describe_job, new_job_name, other_jobs_on_node
from offloadlab.node.reference import choose_references, compared_values, disagreement, problem
from offloadlab.node.verdict import Verdict

# Looking at the interval after every sample would spoil its coverage.
LOOKS = (6, 12, 24, 48)
PROGRESS_SECONDS = 5


def samples_of(launches: list[Entry]) -> list[Entry]:
    return [launch for launch in launches if launch["status"] == "ok" and launch["number"] > 0]


def stop_reason(launches: list[Entry], headline: Iterable[str], rule: Sampling) -> str:
    """Why a case needs no more samples, or nothing if it does."""
    if launches and launches[-1]["status"] != "ok":
        return "failure"
    samples = samples_of(launches)
    if len(samples) in LOOKS and all(
        is_precise([sample["metrics"][name] for sample in samples], rule["precision"])
        for name in headline
    ):
        return "precise"
    if len(samples) >= rule["max_samples"]:
        return "max_samples"
    spent = sum(launch["seconds"] for launch in launches)
    return "budget" if len(samples) >= LOOKS[0] and spent >= rule["budget_seconds"] else ""


class Sampler:
    def __init__(self, bench: Bench, journal: Journal) -> None:
        self.bench, self.journal, self.rule = bench, journal, bench.plan["sampling"]
        self.job = new_job_name()
        peak = {"gpu_peak_gb_per_second": bench.plan["gpu"]["peak_gb_per_second"]}
        self.provenance = {**describe_job(bench.gpu), **peak}
        self.cases = {case["case_id"]: case for case in bench.plan["cases"]}
        self.obstacles = {name: bench.obstacle(case) for name, case in self.cases.items()}
        lacking = {name for name, it in self.obstacles.items() if it and it.status == "unsupported"}
        self._references = choose_references(
            case for name, case in self.cases.items() if name not in lacking
        )
        self.comparisons: dict[tuple[bool, int], list[Case]] = defaultdict(list)
        for case in self.cases.values():
            self.comparisons[case["device"] == "gpu", case["size"]].append(case)
        self.keys = {
            case_id: key
            for comparison in self.comparisons.values()
            for case_id, key in self._record_keys(comparison).items()
        }
        self._warm: set[str] = set()
        self._searched = bench.plan["search_samples"]
        # Each sweep's best as it was planned, with its key, and the candidate that it stands for.
        self._unchosen = {
            name: (case, self.keys[name]) for name, case in self.cases.items() if case["best_of"]
        }
        self._winners: dict[str, Case] = {}
        self._choose_best()
        self._progress_shown = time.monotonic()

    def _record_keys(self, comparison: list[Case]) -> dict[str, str]:
        """A case's key covers its whole comparison, so that all sides are measured together."""
        own = {case["case_id"]: self._own_key(case) for case in comparison}
        blocked = {name: obstacle.status for name in own if (obstacle := self.obstacles[name])}
        together = digest([key for name, key in own.items() if blocked.get(name) != "unsupported"])
        size = comparison[0]["size"]
        # The reference may be in another comparison: on the host, where these are on the GPU.
        held_to = [self._own_key(it) for it in self._references.values() if it["size"] == size]
        return {name: digest([key, together, self.rule, *held_to]) for name, key in own.items()}

    def _own_key(self, case: Case) -> str:
        compiler = self.bench.compiler(case)
        arch = self.bench.manifest["builds"][case["case_id"]]["arch"]
        built_by = [compiler["version_line"], compiler["modules"], arch]
        return digest([case["key"], built_by, self.bench.machine_key])

    def launches(self, case: Case) -> list[Entry]:
        return self.journal.entries("launch", self.keys[case["case_id"]])

    def stopped(self, case: Case) -> str:
        rule = self.rule.copy()
        most = rule["max_samples"]
        rule["max_samples"] = min(most, self._searched.get(case["case_id"], most))
        return stop_reason(self.launches(case), case["metrics"], rule)

    def reference(self, case: Case) -> Case | None:
        return self._references.get(problem(case))

    def unchecked(self, case: Case) -> Verdict | None:
        """Why there is no answer to hold this case to."""
        reference = self.reference(case)
        if not compared_values(case) or reference is case:
            return None
        if reference is None:
            return Verdict("not_run", "no case that may be its reference is supported here")
        name, launches = reference["case_id"], self.launches(reference)
        if launches:
            status = launches[-1]["status"]
        else:
            status = (self.obstacles[name] or Verdict("not_run")).status
        reason = f"its reference, {name}, has status {status}. Mend it, or set check.reference."
        return None if status == "ok" else Verdict("not_run", reason)

    def _wants_sample(self, case: Case) -> bool:
        name = case["case_id"]
        waiting = name in self._unchosen and name not in self._winners
        return not (waiting or self.obstacles[name] or self.stopped(case))

    def _choose_best(self) -> None:
        for name, (case, key) in self._unchosen.items():
            candidates = [self.cases[each] for each in case["best_of"]]
            if name in self._winners or self.obstacles[name]:
                continue
            if any(map(self._wants_sample, candidates)):
                continue
            sound = [each for each in candidates if self.stopped(each) not in ("", "failure")]
            if not sound:
                # One that the machine kept from running may yet be ok in the next run.
                status = "unsupported" if all(map(self.stopped, candidates)) else "not_run"
                self.obstacles[name] = Verdict(status, "no case of its sweep was ok")
                continue
            won = winner(case["best_by"], [(each, self.launches(each)) for each in sound])
            self._winners[name], self.cases[name] = won, as_best(case, won)
            # If a candidate is measured again and another wins, no sample carries over.
            self.keys[name] = digest([key, won["arguments"]])

    def _choose_again_without(self, candidate: Case) -> None:
        for name in [name for name, won in self._winners.items() if won is candidate]:
            del self._winners[name]
            self.cases[name], self.keys[name] = self._unchosen[name]
            self._warm.discard(name)

    def sample(self, up_to: int = LOOKS[-1], among: Container[str] | None = None) -> None:
        """Bring each unfinished case to this many samples, a round of its comparison at a time."""
        for (_, size), cases in sorted(self.comparisons.items()):
            names = [case["case_id"] for case in cases if among is None or case["case_id"] in among]
            # Short searches come first, so that their winners take turns with the other cases.
            searched = [self.cases[name] for name in names if name in self._searched]
            self._take_rounds(searched, size, LOOKS[-1])
            self._choose_best()
            sampled_winners = None
            while sampled_winners != self._winners:
                sampled_winners = self._winners.copy()
                self._take_rounds([self.cases[name] for name in names], size, up_to)
                self._choose_best()

    def _take_rounds(self, cases: list[Case], size: int, up_to: int) -> None:
        for number in range(1, up_to + 1):
            order = cases.copy()
            random.Random(f"{self.rule['seed']}/{size}/{number}").shuffle(order)
            due = [case for case in order if self._wants_sample(case)]
            if not due:
                break
            shared_node = other_jobs_on_node()
            for case in due:
                if len(samples_of(self.launches(case))) < number:
                    self._take_sample(case, number, shared_node)

    def _take_sample(self, case: Case, number: int, shared_node: bool) -> None:
        reference = self.reference(case)
        if reference and not self.launches(reference):
            self._warm_up(reference, shared_node)
        self.obstacles[case["case_id"]] = self.obstacles[case["case_id"]] or self.unchecked(case)
        # To keep a search short, one discarded launch of its binary serves all candidates.
        warm_binaries = (self.cases[name]["binary"] for name in self._warm)
        if case["case_id"] not in self._searched or case["binary"] not in warm_binaries:
            self._warm_up(case, shared_node)
        if self._wants_sample(case):
            self._launch(case, number, shared_node)
        if time.monotonic() - self._progress_shown > PROGRESS_SECONDS:
            self.show_progress()

    def _warm_up(self, case: Case, shared_node: bool) -> None:
        """Each job discards its first launch of a case, which fills caches and checks harder."""
        if case["case_id"] not in self._warm and self._wants_sample(case):
            self._warm.add(case["case_id"])
            self._launch(case, 0, shared_node)

    def _compared(self, case: Case, verdict: Verdict) -> Verdict:
        reference = self.reference(case)
        if not (verdict.status == "ok" and reference and self.launches(reference)):
            return verdict
        miss = disagreement(case, verdict.values, self.launches(reference)[0]["values"])
        source = "its first launch" if reference is case else reference["case_id"]
        return Verdict("wrong_answer", f"{miss} as in {source}") if miss else verdict

    def _launch(self, case: Case, number: int, shared_node: bool) -> None:
        seed = random.Random(f"{self.rule['seed']}/{number}").randrange(2**20)
        extra_env = {} if number else self.bench.settled(case).check_env
        launch = self.bench.launch(case, seed, extra_env)
        verdict = self._compared(case, launch.verdict)
        if verdict.status == "not_run":
            # A fault of the machine: the journal never sees it, so the next run tries again.
            self.obstacles[case["case_id"]] = verdict
            return
        if self.job not in self.journal.jobs:
            self.journal.append("job", job=self.job, provenance=self.provenance)
        first = number == 0 or not self.launches(case)
        described = first or verdict.status != "ok"
        # When a sweep's best fails, the failure is its candidate's, and the runner-up is measured.
        failed_candidate = None if verdict.status == "ok" else self._winners.get(case["case_id"])
        filed_under = (failed_candidate or case)["case_id"]
        self.journal.append(
            "launch",
            key=self.keys[filed_under],
            case_id=filed_under,
            job=self.job,
            number=number,
            status=verdict.status,
            reason=verdict.reason,
            seconds=launch.seconds,
            shared_node=shared_node,
            metrics=verdict.metrics,
            units=verdict.units if first else {},
            values=verdict.values if number == 0 and self.reference(case) is case else {},
            launched=self._describe(case, seed, launch.output) if described else None,
        )
        if failed_candidate:
            self._choose_again_without(failed_candidate)

    def _describe(self, case: Case, seed: int, output: str) -> Launched:
        environment, binding = self.bench.environment(case), self.bench.binding(case)
        return {
            "command": self.bench.command(case, seed),
            "environment": recordable(environment),
            "modules": loaded_modules(environment),
            "cpus": binding.cpus,
            "numa_node": binding.numa_node,
            "log": shorten(output),
        }

    def show_progress(self) -> None:
        self._progress_shown = time.monotonic()
        cases = [case for name, case in self.cases.items() if not self.obstacles[name]]
        done = sum(bool(self.stopped(case)) for case in cases)
        jobs = [sample["job"] for case in cases for sample in samples_of(self.launches(case))]
        counts = f"{done} of {len(cases)} cases done, {len(jobs)} samples"
        print(
            f"{self.bench.plan['program']}: {counts} ({jobs.count(self.job)} new)", file=sys.stderr
        )
