"""One finding for a fault that the body repeats."""

from collections.abc import Sequence

from skills_ls.rules.rule import Related
from skills_ls.text.edits import Span

_MOST_RELATED = 20


def also_at(spans: Sequence[Span]) -> tuple[Related, ...]:
    """Every place but the first, which the finding itself underlines."""
    return tuple(Related("also here", span) for span in spans[1 : _MOST_RELATED + 1])
