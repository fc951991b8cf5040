"""Installing packages from conda-forge into a private folder."""

import asyncio
import contextlib
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from offloadlab.errors import InputError

CHANNELS = ["conda-forge"]


@contextlib.contextmanager
def installing(packages: list[str], root: Path, bare: Sequence[str] = ()) -> Iterator[Path]:
    """Install packages in a folder that becomes `root` if the block ends well.

    The `bare` packages come without their dependencies.
    """
    root.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=root.parent) as folder:
        prefix = Path(folder, "prefix")
        try:
            asyncio.run(_install(packages, bare, prefix, root))
        except Exception as error:  # rattler's errors share no base class
            raise InputError(str(error).splitlines()[0]) from error
        yield prefix
        prefix.rename(root)


async def _install(packages: list[str], bare: Sequence[str], prefix: Path, root: Path) -> None:
    import rattler  # slow to import, and needed once

    platform, cache = rattler.Platform.current(), prefix.with_name("cache")
    gateway = rattler.Gateway(cache_dir=cache)
    records = await rattler.solve(
        CHANNELS,
        [each.format(platform=platform) for each in packages],
        gateway=gateway,
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    for package in bare:
        (found,) = await gateway.query(CHANNELS, [platform], [package], recursive=False)
        if not found:
            raise InputError(f"conda-forge has no {package}")
        records.append(max(found))
    megabytes = sum(record.size or 0 for record in records) / 1e6
    names = ", ".join(sorted(record.name.normalized for record in records))
    print(f"  {megabytes:.0f} MB: {names}", flush=True)
    await rattler.install(
        records,
        prefix,
        alternative_target_prefix=root,
        cache_dir=cache / "packages",
        show_progress=False,
    )
