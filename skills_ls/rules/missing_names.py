"""The finding on a name that is gone, renamed or misspelt."""

import re

from skills_ls.index.missing_names import Missing
from skills_ls.rules.body.repeats import also_at
from skills_ls.rules.entries import shown
from skills_ls.rules.rule import Finding
from skills_ls.syntax.document import Document
from skills_ls.text.edits import Edit, Fix, Span
from skills_ls.text.words import composed


def missing_name(document: Document, name: str, spans: list[Span], missing: Missing) -> Finding:
    kind, departure, meant = missing
    written, new = shown(name, 80), shown(meant or "", 80)
    if departure and meant:
        message = f"The {kind} {written} was renamed to {new} {departure.when}"
    elif departure:
        fate = "moved away" if departure.moved_to else "removed"
        message = f"The {kind} {written} was {fate} {departure.when}"
    elif kind and meant:
        message = f"There is no {kind} {written}; did you mean {new}?"
    else:
        plugin, _, own = name.partition(":")
        message = f"The plugin {shown(plugin)} has no skill, command or agent {shown(own, 80)}"
        message += f"; did you mean {new}?" if meant else ""
    fixes: tuple[Fix, ...] = ()
    is_exact = all(composed(span.of(document.text)) == name for span in spans)
    if meant and is_exact and re.fullmatch(r"[\w:-]+", meant):
        fixes = (Fix(f"Change to {new}", tuple(Edit(span, meant) for span in spans)),)
    return Finding(spans[0], message, fixes, related=also_at(document, spans))
