"""Making bundle.zip from a study's records, and from what the workflow has drawn of them."""

import io
import json
import re
import stat
import tempfile
import zipfile
from importlib import metadata
from pathlib import Path

import bagit

from offloadlab.bundle import inputs, layout
from offloadlab.bundle.appendix import appendix, summary
from offloadlab.bundle.archive import folder_members, refusal
from offloadlab.bundle.history import keep_bundle
from offloadlab.bundle.metadata import Deposit, write_crate, zenodo_metadata
from offloadlab.bundle.stored import Index
from offloadlab.config.load import Config, load_config
from offloadlab.errors import InputError
from offloadlab.folders import write_files
from offloadlab.locations import DATA
from offloadlab.node.files import read_json, write_whole
from offloadlab.node.formats import RECORD_FORMAT, Batch, Plan
from offloadlab.plan.plans import make_plans
from offloadlab.records.gather import Gathered, gather
from offloadlab.records.imports import site_of
from offloadlab.records.scrub import Scrubber

EARLIEST_ZIP_DATE = (1980, 1, 1, 0, 0, 0)
UNIX = 3


def pack_bundle(
    config: Config, records: list[Path], plans: list[Path], drawn: list[Path], output: Path
) -> None:
    """`drawn` names files and folders, so that what an earlier study left beside them stays out."""
    gathered, results = gather(records), config.results
    sites = dict.fromkeys(
        [results.site, *(site_of(each) for each in records if each.suffix == ".gz")]
    )
    configs = [
        config,
        *(load_config({"study": results.study, "site": each}) for each in [*sites][1:]),
    ]
    built: dict[str, Plan] = {plan["program"]: plan for plan in map(read_json, plans)}
    index = Index(
        format=layout.BUNDLE_FORMAT,
        offloadlab=metadata.version("offloadlab"),
        study=results.study,
        sites=list(sites),
        sources_left_out=inputs.left_out(config),
    )
    measured = max(job["started"] for job in gathered.jobs.values())
    deposit = Deposit(
        title=f"OpenMP offload measurements: the offloadlab study {results.study}",
        description=summary(gathered, config.definitions),
        date=measured[:10],
        version=index.offloadlab,
    )
    scrub = Scrubber(gathered.records, gathered.jobs, str(Path.cwd())).paths
    files = {
        layout.INDEX: index.model_dump_json(indent=1).encode(),
        layout.RECORDS: _as_one_batch(gathered, config),
        layout.DEFINITIONS: config.definitions.model_dump_json(indent=1, by_alias=True).encode(),
        layout.APPENDIX: appendix(gathered, config.definitions, index).encode(errors="replace"),
        layout.ZENODO: zenodo_metadata(deposit),
        layout.REQUIREMENTS: _installed_versions(),
        layout.LOCK: (DATA / "uv.lock").read_bytes(),
        **inputs.config_files(configs, scrub),
        **inputs.source_files(config, built or make_plans(config), scrub),
        **_drawn_files(drawn, results.folder),
    }
    content = _zipped(files, deposit)
    keep_bundle(results, measured, content)
    write_whole(output, content)


def _as_one_batch(gathered: Gathered, config: Config) -> bytes:
    study, site = config.results.study, config.results.site
    batch = Batch(
        format=RECORD_FORMAT,
        study=study,
        site=site,
        program="",
        records=gathered.records,
        jobs=gathered.jobs,
    )
    return json.dumps(batch).encode()


def _installed_versions() -> bytes:
    needed = (re.split(r"[^\w.-]", each)[0] for each in metadata.requires("offloadlab") or ())
    return "".join(f"{name}=={metadata.version(name)}\n" for name in sorted(needed)).encode()


def _drawn_files(drawn: list[Path], folder: Path) -> inputs.Files:
    paths = (path for top in drawn for path in (top, *top.rglob("*")))
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in paths
        if path.is_file() and not path.name.startswith(".")
    }


def _zipped(files: inputs.Files, deposit: Deposit) -> bytes:
    content = io.BytesIO()
    with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(content, "w") as archive:
        bag = Path(scratch)
        write_files(bag, files)
        write_crate(bag, list(files), deposit)
        about = {"Bagging-Date": deposit.date, "External-Description": deposit.title}
        bagit.make_bag(scratch, about, checksums=["sha256"])
        # bagit lists these files in whatever order the file system gives them.
        tags = bag / layout.MANIFESTS[-1]
        tags.write_bytes(b"".join(sorted(tags.read_bytes().splitlines(keepends=True))))
        if problem := refusal(folder_members(bag)):
            raise InputError(f"no bundle was made, since it could not be opened again: {problem}")
        for name in sorted(path.relative_to(bag).as_posix() for path in bag.rglob("*")):
            _add(archive, name, bag / name)
    return content.getvalue()


def _add(archive: zipfile.ZipFile, name: str, path: Path) -> None:
    """With nothing of this machine, or of today."""
    is_folder = path.is_dir()
    info = zipfile.ZipInfo(f"{name}/" if is_folder else name, EARLIEST_ZIP_DATE)
    mode = stat.S_IFDIR | 0o755 if is_folder else stat.S_IFREG | 0o644
    info.create_system, info.external_attr = UNIX, mode << 16
    method = zipfile.ZIP_STORED if is_folder else zipfile.ZIP_DEFLATED
    archive.writestr(info, b"" if is_folder else path.read_bytes(), method)
