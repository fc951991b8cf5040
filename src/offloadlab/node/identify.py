"""Asking a compiler what it is. Its name proves nothing: `ftn` may wrap any of them."""

from __future__ import annotations

import re
import shutil

from offloadlab.node import process
from offloadlab.node.environment import ModuleError, loaded_as, toolchain_environment
from offloadlab.node.formats import FamilySignature, Identity, Toolchain
from offloadlab.node.messages import one_line, telling_line


def identify_toolchain(
    toolchain: Toolchain, families: dict[str, FamilySignature]
) -> dict[str, Identity]:
    """Each language's compiler."""
    try:
        environment = toolchain_environment(toolchain)
    except ModuleError as error:
        return {language: _unusable(str(error)) for language in toolchain["compilers"]}
    return {
        language: _identify(command, toolchain, families, environment)
        for language, command in toolchain["compilers"].items()
    }


def recognise(output: str, families: dict[str, FamilySignature]) -> tuple[str, str, str] | None:
    """Family, version and the line that gave them. Wrappers may print other lines first."""
    for line in output.splitlines():
        for name, family in families.items():
            if match := re.search(family["version_pattern"], line.strip()):
                return name, match[1], one_line(line)
    return None


def version_numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)))


def _identify(
    command: str,
    toolchain: Toolchain,
    families: dict[str, FamilySignature],
    environment: dict[str, str],
) -> Identity:
    path = shutil.which(command, path=environment["PATH"])
    if path is None:
        return _unusable(f"{command} is not installed")
    output = process.run([path, "--version"], {**environment, "LC_ALL": "C"}, timeout=120).output
    recognised = recognise(output, families)
    if recognised is None:
        return _unusable(f"`{command} --version` names no known compiler: {telling_line(output)}")
    family, version, line = recognised
    wanted = version_numbers(toolchain["version"] or "")
    if family != toolchain["family"] or version_numbers(version)[: len(wanted)] != wanted:
        expected = f"{families[toolchain['family']]['title']} {toolchain['version'] or ''}"
        return _unusable(
            f"{command} is {families[family]['title']} {version}, not {expected.strip()}"
        )
    modules = loaded_as(toolchain["modules"], environment)
    return Identity(problem="", path=path, version=version, version_line=line, modules=modules)


def _unusable(problem: str) -> Identity:
    return Identity(problem=problem, path="", version="", version_line="", modules=[])


def same_compiler(first: Identity, second: Identity) -> bool:
    return (first["version_line"], first["modules"]) == (second["version_line"], second["modules"])
