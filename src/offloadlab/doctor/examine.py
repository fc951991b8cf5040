"""Running the study `probe` here, and telling what it found."""

from collections import defaultdict

from offloadlab.config.load import Config, load_config
from offloadlab.doctor.discover import write_site_file
from offloadlab.node.batch import run_alone
from offloadlab.node.formats import Record
from offloadlab.node.gpu import NO_GPU
from offloadlab.plan.plans import make_plans
from offloadlab.traces.readers import read_trace

MODES = ("usm", "managed", "zero-copy")
COLUMNS = ("toolchain", "language", "version", "device", "builds", "runs", *MODES, "traces")
USM_NEEDS = {
    "nvidia": "USM needs Grace Hopper, or NVIDIA's open kernel modules with HMM.",
    "amd": "USM needs a GPU with XNACK.",
}


def examine(site: str | None, write_site: str | None) -> None:
    if write_site:
        print(f"Wrote {write_site_file(write_site)}. Use it with: --config site={write_site}\n")
        site = write_site
    config = load_config({"study": "probe"} | ({"site": site} if site else {}))
    records = run_alone(make_plans(config)["probe"])["records"]
    groups: dict[tuple[str, str], dict[str, Record]] = defaultdict(dict)
    for record in records:
        case = record["case"]
        groups[case["toolchain"], case["language"]][case["memory"]] = record
    rows = [COLUMNS, *(_row(groups[key]) for key in sorted(groups))]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    print(f"Site {records[0]['machine']}\n")
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
    gaps = dict.fromkeys(gap for key in sorted(groups) for gap in _gaps(groups[key], config))
    if gaps:
        print("\nGaps:", *(f"  {gap}" for gap in gaps), sep="\n")


def _offloads_with_openmp(by_memory: dict[str, Record]) -> bool:
    """Only then do memory modes and traces mean anything. A CUDA probe has no shared modes."""
    mapped = by_memory["mapped"]
    on_device = mapped["status"] == "ok" and mapped["case"]["device"] != "host"
    return on_device and by_memory.keys() >= set(MODES)


def _row(by_memory: dict[str, Record]) -> tuple[str, ...]:
    mapped = by_memory["mapped"]
    case, runs = mapped["case"], mapped["status"] == "ok"
    offloads = _offloads_with_openmp(by_memory)
    tried = bool(mapped["build"]["commands"])
    answers = [mapped["build"]["status"] == "ok" if tried else None, runs]
    answers += [by_memory[mode]["status"] == "ok" if offloads else None for mode in MODES]
    answers += [read_trace(mapped["trace"]).status == "ok" if offloads else None]
    described = (
        case["toolchain"],
        case["language"],
        mapped["compiler"]["version"] or "-",
        case["device"],
    )
    return (*described, *({True: "yes", False: "no", None: "-"}[answer] for answer in answers))


def _gaps(by_memory: dict[str, Record], config: Config) -> list[str]:
    mapped = by_memory["mapped"]
    name = mapped["case"]["toolchain"]
    if mapped["status"] != "ok":
        return [f"{name}: {mapped['reason']}. {_remedy(mapped, config)}".rstrip()]
    if not _offloads_with_openmp(by_memory):
        return []
    gaps = [
        f"{name}, {mode}: {record['reason']}. {_remedy(record, config)}".rstrip()
        for mode, record in by_memory.items()
        if record["status"] != "ok"
    ]
    trace = read_trace(mapped["trace"])
    if trace.status != "ok":
        gaps.append(f"{name}, traces: {trace.reason}.")
    return gaps


def _remedy(record: Record, config: Config) -> str:
    case, site = record["case"], config.results.site
    family = config.families[config.toolchains[case["toolchain"]].family]
    if case["ruled_out"]:
        return f"That is set in site {site}."
    if NO_GPU in record["reason"]:
        on_slurm = "" if site == "local" else f" site={site}"
        return (
            f"Probe a GPU node with `./run --profile slurm --config study=probe{on_slurm}`,"
            " or take `offloadlab kit` to one."
        )
    if record["reason"].startswith("could not load"):
        return f"Compare `module avail` with the toolchain's modules in site {site}."
    built = record["build"]["status"] == "ok"
    if case["memory"] == "mapped":
        # Once a program is built, its reason is the runtime's, and no download will help.
        return "" if built else f"To mend it, {family.install_hint}."
    if case["device"] != "gpu":
        return "" if built else "Use a GPU toolchain for this mode."
    if not built:
        return "Use a newer compiler."
    return USM_NEEDS.get(config.site.gpu.vendor, "") if case["memory"] == "usm" else ""
