"""Runs the kits that pack.py made, in order, each in a process of its own. Needs Python 3.9."""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import time
import zipfile
from pathlib import Path

# A kit ends itself within its budget, unless the GPU's driver hangs.
GRACE_SECONDS = 20


def run_part(kit: Path, given: argparse.Namespace, named: bool) -> tuple[bool, str]:
    """Whether all went well, and what happened."""
    try:
        with zipfile.ZipFile(kit) as archive:
            index = json.loads(archive.read("index.json"))
    except (OSError, KeyError, zipfile.BadZipFile) as error:
        return False, f"cannot be read: {error}"
    had_turn = given.work / f"{index['id']}.had-its-turn"
    if had_turn.exists() and not named:
        return True, "has had its turn on this machine. Name it to go on with it"
    budget, result = given.budget or index["budget"], given.output / f"{kit.stem}-result.json.gz"
    options = ["--budget", str(budget), "--work", str(given.work), "--output", str(result)]
    print(f"\n=== {kit.stem}, for at most {budget:g} s ===", flush=True)
    started = time.monotonic()
    process = subprocess.Popen([sys.executable, "-u", str(kit), *options])
    try:
        process.wait(budget + GRACE_SECONDS)
    except subprocess.TimeoutExpired:
        # It isn't waited for, since a process that is stuck in the driver may never end.
        process.kill()
    # A part that failed has had its turn too, or it would take the next part's time.
    had_turn.touch()
    if process.returncode is None:
        return False, f"hung, and was killed. Any steps that it finished are in {result}"
    if process.returncode:
        return False, f"failed with exit code {process.returncode}"
    return True, f"ran for {time.monotonic() - started:.0f} s, and wrote {result}"


def main(words: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    kits_here = Path(__file__).parent / "kits"
    parser.add_argument(
        "kits",
        nargs="*",
        type=Path,
        default=[kits_here],
        help="kits, or a folder of them (default: kits/ beside this script)",
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default="gpu-results",
        metavar="FOLDER",
        help="for the files to take home, one a part (default: %(default)s)",
    )
    parser.add_argument(
        "--work",
        type=Path,
        default="gpu-work",
        metavar="FOLDER",
        help="where to unpack (default: %(default)s)",
    )
    parser.add_argument("--budget", type=float, metavar="SECONDS", help="in place of each part's")
    given = parser.parse_args(words)
    kits = [
        kit
        for path in given.kits
        for kit in (sorted(path.glob("*.pyz")) if path.is_dir() else [path])
    ]
    if not any(kit.exists() for kit in kits):
        parser.error(f"there is no kit in {', '.join(map(str, given.kits))}. pack.py makes them")
    try:
        given.work.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        parser.error(str(error))
    endings = {kit: run_part(kit, given, named=kit in given.kits) for kit in kits}
    print()
    for kit, (_, ending) in endings.items():
        print(f"{kit.stem} {ending}.")
    print(f"At home, run: python benchmarks/gpu/bring_home.py {given.output.name}")
    sys.exit(0 if all(went_well for went_well, _ in endings.values()) else 1)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit("Interrupted. Run it again to go on.")
