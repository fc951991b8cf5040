"""From a record's trace to its totals."""

from dataclasses import dataclass, field

from offloadlab.node.formats import Trace
from offloadlab.traces import cray_acc_debug, intel_debug, llvm_info, nvhpc_notify
from offloadlab.traces.events import totals

READERS = {
    "cray-acc-debug": cray_acc_debug.read,
    "intel-debug": intel_debug.read,
    "llvm-info": llvm_info.read,
    "nvhpc-notify": nvhpc_notify.read,
}


@dataclass(frozen=True)
class Reading:
    status: str
    reason: str
    # Empty unless the status is `ok`: unknown is not zero.
    totals: dict[str, int] = field(default_factory=dict)


def read_trace(trace: Trace) -> Reading:
    if trace["status"] != "ok":
        return Reading(trace["status"], trace["reason"])
    if trace["format"] not in READERS:
        return Reading("unsupported", f"its {trace['format']} log is kept, but has no reader")
    found = totals(READERS[trace["format"]](trace["log"]))
    if unreadable := found.pop("unreadable"):
        return Reading("failed", f"{unreadable} lines of its log could not be read")
    # Every program launches a kernel, so a log without one proves nothing about copies.
    if not found["kernel_launches"]:
        return Reading("failed", "its log shows no kernel launch")
    return Reading("ok", "", found)
