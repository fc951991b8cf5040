"""Writing the CSV tables and each case's log."""

import re
from collections import defaultdict
from pathlib import Path

from offloadlab.config.definitions import Definitions
from offloadlab.node.formats import Record
from offloadlab.records.gather import Gathered
from offloadlab.tables import rows
from offloadlab.tables.advice import advice_rows
from offloadlab.tables.columns import COLUMNS
from offloadlab.tables.derived import derived_tables
from offloadlab.tables.expected_copies import copies_problem
from offloadlab.tables.files import write_table
from offloadlab.tables.offload_proof import offload_proof
from offloadlab.tables.transfers import transfers_row
from offloadlab.traces.readers import Reading, read_trace

MEASURED = ("cases", "summary", "transfers", "advice", "samples", "provenance")


def write_tables(gathered: Gathered, definitions: Definitions, folder: Path) -> None:
    tables: dict[str, list[rows.Row]] = defaultdict(list)
    (folder / "logs/cases").mkdir(parents=True, exist_ok=True)
    for record in gathered.records:
        case = rows.identity(record)
        for name, own in _rows_of(record, gathered.jobs, _write_log(record, folder)).items():
            tables[name] += [case | row for row in own]
    for name in MEASURED:
        write_table(folder / "tables" / f"{name}.csv", COLUMNS[name], tables.pop(name, []))
    for name, derived in derived_tables(folder / "tables", definitions).items():
        write_table(folder / "tables" / f"{name}.csv", COLUMNS[name], derived)


def _rows_of(record: Record, jobs: dict[str, rows.Row], log: str) -> dict[str, list[rows.Row]]:
    trace = read_trace(record["trace"])
    proof = offload_proof(record, trace)
    record = _judged_by_trace(record, trace, proof)
    own = {
        "cases": [rows.case_row(record, trace, proof, log)],
        "provenance": list(rows.provenance_rows(record, jobs)),
    }
    # A case that ever failed has no timing, whatever its earlier launches gave.
    if record["status"] == "ok":
        own["summary"] = list(rows.summary_rows(record, jobs, proof))
        own["samples"] = list(rows.sample_rows(record))
        own["transfers"] = [transfers_row(trace)] if trace.totals else []
        own["advice"] = advice_rows(trace.trace)
    return own


def _judged_by_trace(record: Record, trace: Reading, proof: str) -> Record:
    judged = record.copy()
    if record["status"] != "ok":
        return record
    if problem := copies_problem(record, trace.trace):
        judged["status"], judged["reason"] = "wrong_answer", problem
    elif proof == "refuted":
        judged["status"], judged["reason"] = "host_fallback", "its trace shows no kernel launch"
    return judged


def _write_log(record: Record, folder: Path) -> str:
    text = rows.case_log(record)
    if not text:
        return ""
    names = (_file_name(record["machine"]), _file_name(record["case"]["case_id"]))
    log = "logs/cases/{}/{}.log".format(*names)
    (folder / log).parent.mkdir(exist_ok=True)
    (folder / log).write_text(text, encoding="utf-8", errors="replace")
    return log


def _file_name(text: str) -> str:
    return re.sub(r"[^\w.+-]+", "-", text).strip(".-")
