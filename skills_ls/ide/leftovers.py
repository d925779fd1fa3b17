"""Where scripts still hold an old name after a rename, in a form too doubtful to change."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence

from skills_ls.ide.files import Files
from skills_ls.ide.pointers import owner_of
from skills_ls.index.owning_plugin import plugin_of
from skills_ls.index.snapshot import Snapshot
from skills_ls.text.edits import Edit, Move
from skills_ls.text.lines import LineIndex
from skills_ls.text.paths import is_within, relative
from skills_ls.text.words import composed, series

_MOST_PLACES = 5


def leftovers(
    snapshot: Snapshot, files: Files, move: Move, edits: Mapping[str, Sequence[Edit]]
) -> list[str]:
    """A sentence that lists the places, if there are any."""
    places = list(dict.fromkeys(_places(snapshot, files, move, edits)))
    if not places:
        return []
    shown = places[:_MOST_PLACES]
    if rest := len(places) - len(shown):
        shown.append(f"{rest} more")
    name = composed(os.path.basename(move.old))
    return [f"`{name}` still stands in {series(shown, 'and')}. Check whether it must change there."]


def _places(
    snapshot: Snapshot, files: Files, move: Move, edits: Mapping[str, Sequence[Edit]]
) -> Iterator[str]:
    skill = owner_of(snapshot, move.old)
    plugin = plugin_of(move.old, files)
    use = _use_of(os.path.basename(move.old), is_skill=skill == move.old)
    folder = "/".join((skill or move.old).split(os.sep)[-2:])
    for path in files.scripts():
        is_own = (skill and is_within(path, skill)) or (plugin and is_within(path, plugin.root))
        text = (files.text(path) or "") if path != move.old else ""
        # Any other script must at least name the skill's folder, as in `skills/pdf`.
        if not (is_own or folder in text):
            continue
        changed = [edit.span for edit in edits.get(path, ())]
        uses = (found.start() for found in use.finditer(text))
        if left := [start for start in uses if not any(span.touches(start) for span in changed)]:
            shown = relative(path, snapshot.plan.folder_of(path) or os.path.dirname(move.old))
            lines = LineIndex(text)
            yield from (f"`{shown}:{lines.line_of(start) + 1}`" for start in left)


def _use_of(name: str, is_skill: bool) -> re.Pattern[str]:
    stem, extension = os.path.splitext(name)
    if is_skill or not extension:  # a plain word counts only as a step of a path, or as a string
        return re.compile(rf"""(?<=[/\\"']){re.escape(name)}(?![\w.-])""")
    whole = rf"(?<![\w.-]){re.escape(name)}(?![\w-])"
    module = rf"""\b(?:import|from) [\w., ]*\b{re.escape(stem)}\b|/{re.escape(stem)}["']"""
    return re.compile(f"{whole}|{module}" if extension in (".py", ".js", ".ts") else whole)
