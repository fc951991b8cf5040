"""What a recording can't show, and why one has no events."""

from offloadlab.errors import InputError
from offloadlab.node.recording import Recording, State

NO_DEVICE_USED = "The tracer was attached, and the program used no device."
RAN_ON_HOST = "The OpenMP runtime had no device to use, so target regions ran on the host."
FORBIDDEN_ON_HOST = (
    "The OpenMP runtime had no device to use, and OMP_TARGET_OFFLOAD=MANDATORY does not let target"
    " regions run on the host."
)
STOPPED_WITHOUT_DEVICE = "The OpenMP runtime had no device to use, and the program did not finish."
STOPPED_EARLY = "The program crashed or was stopped before it used a device."
NOT_SEEN = (
    "the tracer met no OpenMP runtime or NVIDIA driver. Either the command used no device, or it is"
    " linked statically, clears its environment, or ran on nodes that were not given the tracer"
)


def blind_spots(recording: Recording, has_log: bool) -> list[str]:
    """The ways in which a device may have been used unseen."""
    streams = recording.streams
    watched = {each.process for each in streams if each.recorder == "cupti" and not each.problem}
    states = [each.state for each in streams if each.process not in watched]
    problems = [each.problem for each in streams if each.problem]
    spots = list(dict.fromkeys(problems))
    if "ompt" in recording.unavailable:
        spots.append(recording.unavailable["ompt"])
    if any(state & State.LIBGOMP for state in states) and not problems:
        why = recording.unavailable.get("cupti", "the program never started NVIDIA's driver")
        spots.append(f"only CUPTI can see the copies of GCC's runtime, and {why}")
    if any(state & State.NO_CALLBACKS for state in states) and not has_log:
        spots.append("the OpenMP runtime made no OMPT device callbacks, and its log was not seen")
    return spots


def was_stopped(recording: Recording) -> bool:
    """A process that replaces its program leaves a stream unfinished, so only its last counts."""
    last = {(each.process, each.recorder): each for each in recording.streams}
    return any(not each.state & State.FINISHED for each in last.values())


def why_empty(recording: Recording) -> str:
    """Raises unless the recording shows that no device was used."""
    if spots := blind_spots(recording, has_log=False):
        raise InputError(f"the tracer could not attach: {'; '.join(spots)}")
    stopped = was_stopped(recording)
    if any(each.state & State.MANDATORY for each in recording.streams):
        return FORBIDDEN_ON_HOST
    if any(each.state & State.NO_DEVICES for each in recording.streams):
        return STOPPED_WITHOUT_DEVICE if stopped else RAN_ON_HOST
    if any(each.state & State.WATCHING for each in recording.streams):
        return STOPPED_EARLY if stopped else NO_DEVICE_USED
    if recording.streams and stopped:
        raise InputError("the program crashed or was stopped before its OpenMP runtime had started")
    if recording.streams:
        raise InputError(
            "the tracer could not attach: LD_PRELOAD did not reach the program, and OMPT was silent"
        )
    raise InputError(f"nothing was recorded: {NOT_SEEN}")


def limits(recording: Recording, has_log: bool) -> list[str]:
    streams = recording.streams
    notes = [f"Some events may be missing: {spot}." for spot in blind_spots(recording, has_log)]
    if lost := sum(each.lost for each in streams):
        notes.append(f"{lost:,} events were lost, for want of disk space or of CUPTI's buffers.")
    if any(each.state & State.UNSAVED_EVENTS for each in streams):
        notes.append(
            "The program ended abruptly, and its last events may be missing: the recording's file"
            " system cannot map files. To keep them, set XDG_CACHE_HOME to a folder on scratch."
        )
    seen = {each.rank for each in streams if each.rank is not None}
    started = max((each.ranks or 0 for each in streams), default=0)
    if 0 < len(seen) < started:
        notes.append(f"Only {len(seen)} of {started} ranks were recorded.")
    return notes
