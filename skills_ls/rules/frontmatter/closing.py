"""Where a closing `---` belongs, in frontmatter that lacks one."""

import re

from skills_ls.rules.entries import shown
from skills_ls.rules.rule import Finding
from skills_ls.syntax.fences import Fences, end_of_yaml
from skills_ls.text.edits import Edit, Fix, Span, insert
from skills_ls.text.lines import newline_of

NEAR_FENCE = re.compile(
    r"\s*+(?P<fence>(?:-{2,}+|[\u2010-\u2015]++-*+|\.\.\.)(?P<rest>[^\r\n]*+))(?![^\r\n])"
)
"""A fence as people and their keyboards mistype it."""


def unclosed(text: str, fences: Fences) -> Finding:
    """The cause, without what comes of it."""
    end, newline = end_of_yaml(text, fences.content.start), newline_of(text)
    if near := NEAR_FENCE.match(text, end):
        start, rest = near.start("fence"), near["rest"].strip()
        line = Span(len(text[:start].rstrip(" \t")), near.end())
        kept = f"{newline}{rest}" if rest else ""
        what = "an indented `---`" if near["fence"] == "---" else shown(near["fence"])
        cause = f"{what} does not close the frontmatter, as only `---` alone on a line does"
        return Finding(line, cause, (Fix("Change to `---`", (Edit(line, f"---{kept}"),)),))
    gap = "" if text[:end].endswith(("\n", "\r")) else newline
    fix = Fix("Close the frontmatter with `---`", (insert(end, f"{gap}---{newline}"),))
    return Finding(fences.opening, "no `---` line closes the frontmatter", (fix,))
