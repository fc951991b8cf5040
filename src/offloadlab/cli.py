"""The command line. Each command imports its own code, so that all of them start quickly."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from offloadlab.commands import bundles, profile, trace
from offloadlab.errors import exit_on_input_error

app = typer.Typer(
    help="Measure OpenMP offload: shared memory against maps, and compiler against compiler.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def run(context: typer.Context) -> None:
    """Run a study in this folder. Arguments go to Snakemake.

    For example: --config study=paper site=lumi-g account=project_123 --profile slurm
    """
    from offloadlab.workflow.command import snakemake_command

    os.execv(sys.executable, snakemake_command(context.args))


@app.command()
def setup(
    cuda: Annotated[
        bool, typer.Option("--cuda", help="Also the CUDA tools, with no GPU here.")
    ] = False,
    slurm: Annotated[bool, typer.Option("--slurm", help="Also a Slurm for tests.")] = False,
    intel: Annotated[
        bool, typer.Option("--intel", help="Also Intel's compilers, whose licence is proprietary.")
    ] = False,
) -> None:
    """Fetch the open compilers that this machine lacks, into the Python environment."""
    from offloadlab.setup.tools import set_up

    set_up(cuda, slurm, intel)


@app.command()
def doctor(
    site: Annotated[str | None, typer.Option(help="The site to probe.")] = None,
    write_site: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Find the compilers here, and write config/sites/NAME.yaml."
        ),
    ] = None,
) -> None:
    """Show what this machine can build, run and trace, and how to get the rest."""
    from offloadlab.doctor.examine import examine

    examine(site, write_site)


@app.command()
def kit(
    output: Annotated[Path, typer.Option("--output", "-o", help="The kit to write.")],
    study: Annotated[str | None, typer.Option(help="By default, config.yaml's.")] = None,
    site: Annotated[str, typer.Option(help="The machine that it is for.")] = "portable",
    program: Annotated[
        list[str] | None, typer.Option(help="Only this one. May be repeated.")
    ] = None,
    budget: Annotated[float, typer.Option(min=1, help="Seconds that it may run there.")] = 480,
) -> None:
    """Build a study here, and pack it for a machine with only Python and a GPU driver."""
    from offloadlab.kit.pack import pack_kit

    pack_kit(output, study, site, program or [], budget)


@app.command()
def collect(result: Annotated[Path, typer.Argument(help="The file that a kit wrote.")]) -> None:
    """Take in a kit's records. The next run draws them too."""
    from offloadlab.kit.collect import collect_result

    collect_result(result)


for group in (trace, profile, bundles):
    app.add_typer(group.app)


def main() -> None:
    with exit_on_input_error():
        app(prog_name="offloadlab")
