"""The fixes as a patch."""

import re
import sys
from difflib import unified_diff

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
        for line in unified_diff(before, after, f"a/{name}", f"b/{name}"):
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
