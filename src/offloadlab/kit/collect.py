"""`offloadlab collect`: taking in what a kit measured."""

import hashlib
from collections import Counter
from pathlib import Path

from offloadlab.config.library import SITES, STUDIES
from offloadlab.errors import InputError
from offloadlab.locations import Results
from offloadlab.node.files import write_whole
from offloadlab.records.imports import import_name, planned_keys, read_result

# What the driver in tests/stand_ins/ calls itself. It runs no kernel.
STAND_IN_GPU = "Stand-in GPU"


def collect_result(path: Path) -> None:
    study = store_result(path)
    print(f"To draw them: offloadlab run --config study={study}")
    print("Add imports_only=true to measure nothing here.")


def store_result(path: Path) -> str:
    """Gives its study."""
    batches = read_result(path)
    if any(job.get("gpu") == STAND_IN_GPU for batch in batches for job in batch["jobs"].values()):
        raise InputError(f"{path} is from a rehearsal on a stand-in driver, and measures nothing")
    study, site = batches[0]["study"], batches[0]["site"]
    for shelf, name in ((STUDIES, study), (SITES, site)):
        if name not in shelf.paths():
            raise InputError(
                f"{path} is for the {shelf.noun} {name!r}, which config/{shelf.folder}/ lacks."
                " Collect it in the folder where the kit was packed."
            )
    current, content = set(planned_keys(study, site).values()), path.read_bytes()
    # Named for its contents, so an import never replaces another.
    name = import_name(site, hashlib.sha256(content).hexdigest()[:12])
    stored = Results(study, site).imports / name
    if not stored.exists():
        write_whole(stored, content)
    records = [record for batch in batches for record in batch["records"]]
    counts = Counter(record["status"] for record in records if record["case"]["key"] in current)
    print(f"Stored {stored}: {', '.join(f'{count} {status}' for status, count in counts.items())}")
    if stale := len(records) - counts.total():
        print(f"{stale} cases have changed since the kit was packed, and will show as not_run.")
    return study
