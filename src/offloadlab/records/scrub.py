"""Keeping local folders, user names and a user's own source out of all that records become."""

import getpass
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from offloadlab.config.library import PROGRAMS
from offloadlab.locations import FETCHED, PACKAGE, SHIPPED_PROGRAMS, SNAKEFILE
from offloadlab.node.formats import Record
from offloadlab.node.privacy import SECRET

SOMEONE, HIDDEN = "USER", "<hidden>"
# They name no person, and are words of ordinary paths and logs.
IMPERSONAL = {"root", "admin", "user", "guest", "nobody", "runner", "test", "ubuntu", "nvidia"}
# Where an absolute path starts: not inside a word, though a flag such as -I may come first.
PATH_START = r"(?<![\w.+~}-])(?:-[A-Za-z]+)?"
ABSOLUTE_PATH = re.compile(rf"{PATH_START}~?/[^\s'\":;,=]*")
ANY_HOME = re.compile(r"(/(?:homes?\d*|[Uu]sers)/(?:[a-z]/)?)[\w.@-]+")
HOME_HINTS = ("/home", "/users/", "/Users/")
# Below these, folders are named for studies and programs.
OUR_FOLDERS = re.compile(r"(?=/(?:results|programs)/)")
# As GCC and Clang quote a line beside a remark, and as Cray's listing gives every line.
QUOTED_SOURCE = re.compile(r"^ *(?:\d* \||\d+\.)(?: .*)?\n", re.MULTILINE)
TRACE_READERS = [*PACKAGE.glob("traces/*.py"), PACKAGE / "node/recording.py"]

Jobs = dict[str, dict[str, Any]]


class Scrubber:
    """For whoever runs this, and whoever ran the jobs."""

    def __init__(self, records: Iterable[Record], jobs: Jobs, study_folder: str = "") -> None:
        homes, names = _identities(jobs)
        labels = {label for each in records for label in (each["case"]["case_id"], *each["units"])}
        readers = (path.read_text("utf-8") for path in TRACE_READERS)
        vocabulary = set(re.split(r"[^A-Za-z0-9]+", " ".join([*labels, *readers])))
        # A name that is also a word of the study, or one that a trace's reader may look for, is
        # known only by where it stands.
        distinct = {name for name in names if len(name) > 2 and name not in vocabulary}
        self._places = _places({study_folder, *(job.get("folder", "") for job in jobs.values())})
        self._hints = (*HOME_HINTS, *homes, *names, *self._places)
        self._place = re.compile(rf"({PATH_START})({_either(set(self._places))})(?![\w.+-])")
        self._home = re.compile(rf"({PATH_START}){_either(homes)}(?![\w.+-])")
        self._word = re.compile(rf"(?<![A-Za-z0-9]){_either(distinct)}(?![A-Za-z0-9])")
        self._folder = re.compile(rf"(?<=/){_either(names)}(?![\w.+-])")
        self._variable = re.compile(rf"((?:USER|USERNAME|LOGNAME)=){_either(names)}\b")

    def paths(self, text: str) -> str:
        """For labels and settings, whose other words must stay as they are."""
        if not any(hint in text for hint in self._hints):
            return text
        text = self._place.sub(lambda found: found[1] + self._places[found[2]], text)
        text = ABSOLUTE_PATH.sub(self._one_path, self._home.sub(r"\1~", text))
        return self._variable.sub(rf"\1{SOMEONE}", text)

    def words(self, text: str) -> str:
        """For logs and commands."""
        if not any(hint in text for hint in self._hints):
            return text
        return self._word.sub(SOMEONE, self.paths(text))

    def _one_path(self, found: re.Match[str]) -> str:
        theirs, *ours = OUR_FOLDERS.split(ANY_HOME.sub(rf"\1{SOMEONE}", found[0]), maxsplit=1)
        return self._word.sub(SOMEONE, "".join([self._folder.sub(SOMEONE, theirs), *ours]))


def scrub_all(value: Any, scrub: Callable[[str], str]) -> Any:
    """A copy of JSON data, with each text scrubbed and each secret variable hidden."""
    if isinstance(value, str):
        return scrub(value)
    if isinstance(value, list):
        return [scrub_all(item, scrub) for item in value]
    if not isinstance(value, dict):
        return value
    copy = {key: scrub_all(item, scrub) for key, item in value.items()}
    if isinstance(env := copy.get("env"), dict):
        copy["env"] = {name: HIDDEN if SECRET.search(name) else each for name, each in env.items()}
    return copy


def scrubbed(records: list[Record], jobs: Jobs) -> tuple[list[Record], Jobs]:
    scrubber = Scrubber(records, jobs)
    shipped = {name for name, path in PROGRAMS.paths().items() if is_shipped(path.parent)}
    scrubs = dict.fromkeys(("reason", "build", "launched", "trace"), scrubber.words)
    clean = []
    for record in records:
        own: Any = {
            part: value if part == "samples" else scrub_all(value, scrubs.get(part, scrubber.paths))
            for part, value in record.items()
        }
        # A failed build keeps the few lines that its errors point at.
        if record["case"]["program"] not in shipped and record["status"] != "build_failed":
            own["build"]["log"] = QUOTED_SOURCE.sub("", own["build"]["log"])
        clean.append(own)
    return clean, {name: _scrubbed_job(job, scrubber) for name, job in jobs.items()}


def is_shipped(program: Path) -> bool:
    """Whether a program's folder is one of ours, or an unchanged copy."""
    ours = SHIPPED_PROGRAMS / program.name
    return program == ours or all(
        (twin := ours / path.relative_to(program)).is_file()
        and twin.read_bytes() == path.read_bytes()
        for path in program.rglob("*")
        if path.is_file()
    )


def _scrubbed_job(job: dict[str, Any], scrubber: Scrubber) -> dict[str, Any]:
    return {
        key: scrub_all(value, scrubber.words if key == "node" else scrubber.paths)
        for key, value in job.items()
        if key not in ("user", "home", "folder")
    }


def _places(study_folders: set[str]) -> dict[str, str]:
    """What stands for a study's folder, for offloadlab's own, and for what it has fetched."""
    return {
        str(SNAKEFILE.parent): "{offloadlab}",
        **dict.fromkeys(study_folders - {"", "/"}, "."),
        **dict.fromkeys([str(FETCHED), str(FETCHED.resolve())], "{fetched}"),
    }


def _identities(jobs: Jobs) -> tuple[set[str], set[str]]:
    homes = {job.get("home") for job in jobs.values()}
    names = {job.get("user") for job in jobs.values()}
    # A container's user may have neither.
    with suppress(KeyError, OSError, RuntimeError):
        homes |= {str(Path.home()), str(Path.home().resolve())}
        names.add(getpass.getuser())
    return (
        {str(home) for home in homes if home and home != "/"},
        {str(name) for name in names if name} - IMPERSONAL,
    )


def _either(texts: set[str]) -> str:
    """A pattern for the longest of these that fits. With none, it never matches."""
    choices = sorted(texts, key=lambda text: (-len(text), text))
    return f"(?:{'|'.join(map(re.escape, choices)) or '(?!)'})"
