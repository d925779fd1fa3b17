"""The fixes as a patch."""

import re
import sys
from collections.abc import Iterator
from difflib import Match, SequenceMatcher

from skills_ls.checking.saved import Report
from skills_ls.cli.terminal import painter, shown_path, without_controls
from skills_ls.text.escape import printable
from skills_ls.text.words import count

_STYLES = {"+": "good", "-": "error", "@": "dim"}


def print_diffs(reports: list[Report]) -> bool:
    """Say whether there are any. Piped, the patch is exact, so that `git apply` takes it."""
    changes = [(report.path, report.change) for report in reports if report.change]
    paint = painter(sys.stdout)
    for path, change in changes:
        name = printable(shown_path(path)).lstrip("/")
        before, after = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in change)
        for line in _patch(name, before, after):
            if not line.endswith("\n"):
                line += "\n\\ No newline at end of file\n"
            if not sys.stdout.isatty():
                sys.stdout.buffer.write(line.encode())
                continue
            shown = without_controls(line).removesuffix("\n")
            print(paint(_STYLES[line[0]], shown) if line[0] in _STYLES else shown)
    fixes = count(sum(report.fixes for report in reports), "problem")
    print(f"Would fix {fixes} in {count(len(changes), 'file')}.", file=sys.stderr)
    return bool(changes)


def _patch(name: str, before: list[str], after: list[str]) -> Iterator[str]:
    yield f"--- a/{name}\n"
    yield f"+++ b/{name}\n"
    for hunk in _OnePassMatcher(before, after).get_grouped_opcodes():
        old, new = _range(hunk[0][1], hunk[-1][2]), _range(hunk[0][3], hunk[-1][4])
        yield f"@@ -{old} +{new} @@\n"
        for kind, old_start, old_end, new_start, new_end in hunk:
            sign = " " if kind == "equal" else "-"
            yield from (sign + line for line in before[old_start:old_end])
            if kind != "equal":
                yield from ("+" + line for line in after[new_start:new_end])


def _range(start: int, end: int) -> str:
    length = end - start
    return str(start + 1) if length == 1 else f"{start + 1 if length else start},{length}"


class _OnePassMatcher(SequenceMatcher[str]):
    """Fixes are local, so after each the texts meet again at the first line that both have.

    difflib looks for the longest match instead, which takes quadratic time on many fixes.
    """

    def __init__(self, before: list[str], after: list[str]) -> None:
        super().__init__()
        self._before, self._after = before, after

    def get_matching_blocks(self) -> list[Match]:
        blocks: list[Match] = []
        old = new = 0
        while meeting := self._next_meeting(old, new):
            if blocks and meeting == (old, new):
                blocks[-1] = blocks[-1]._replace(size=blocks[-1].size + 1)
            else:
                blocks.append(Match(*meeting, 1))
            old, new = meeting[0] + 1, meeting[1] + 1
        return [*blocks, Match(len(self._before), len(self._after), 0)]

    def _next_meeting(self, old: int, new: int) -> tuple[int, int] | None:
        """Reads on in both texts in step, until one has a line that the other has had."""
        old_lines: dict[str, int] = {}
        new_lines: dict[str, int] = {}
        while old < len(self._before) or new < len(self._after):
            if old < len(self._before):
                if (line := self._before[old]) in new_lines:
                    return old, new_lines[line]
                old_lines.setdefault(line, old)
            if new < len(self._after):
                if (line := self._after[new]) in old_lines:
                    return old_lines[line], new
                new_lines.setdefault(line, new)
            old, new = old + 1, new + 1
        return None
