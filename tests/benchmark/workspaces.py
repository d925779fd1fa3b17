"""Workspaces of any size, made from a folder of real skills."""

import os
import re
import shutil
from itertools import cycle, islice


def build(source, folder, size):
    """`size` served skills, with their bundled files. Repeats get a new name and description."""
    originals = sorted(file.parent for file in source.rglob("SKILL.md"))
    # A folder that holds other skills would bring them all along.
    holders = {parent for original in originals for parent in original.parents}
    originals = [original for original in originals if original not in holders]
    spread = originals[:: max(len(originals) // size, 1)]
    taken = set()
    for number, original in enumerate(islice(cycle(spread), size)):
        name = f"{original.name[:50]}-{number}" if original.name in taken else original.name
        taken.add(name)
        copy = shutil.copytree(original, folder / ".claude/skills" / name, copy_function=_copy)
        if name != original.name:
            data = (copy / "SKILL.md").read_bytes()
            data = re.sub(rb"(?m)^name:[^\r\n]*", b"name: " + name.encode(), data, count=1)
            data = re.sub(
                rb"(?m)^(description: [\"']?)(?=\w)", b"\\1No. %d " % number, data, count=1
            )
            (copy / "SKILL.md").unlink()
            (copy / "SKILL.md").write_bytes(data)
    return folder


def typical_skill(workspace):
    return nearest_in_size(sorted(workspace.glob(".claude/skills/*/SKILL.md")))


def nearest_in_size(files, size=8192):
    return min(files, key=lambda file: abs(file.stat().st_size - size))


def _copy(source, target):
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)
