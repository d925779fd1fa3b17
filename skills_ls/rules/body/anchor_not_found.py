import re
from collections.abc import Iterator
from itertools import islice

from skills_ls.index.subject import Subject
from skills_ls.rules.body.example import with_body
from skills_ls.rules.body.fences import pair_fences
from skills_ls.rules.entries import shown
from skills_ls.rules.rule import Finding, Rule
from skills_ls.syntax.body import slug
from skills_ls.syntax.document import Document
from skills_ls.text.edits import Edit, Fix
from skills_ls.text.words import nearest

_EXPLICIT = r"""\b(?:id|name)=["']?([^\s"'>]++)|\{#([^\s{}]++)\}"""
_MOST_SEARCHES = 20
_MOST_COMPARED = 200


def check(subject: Subject) -> Iterator[Finding]:
    document = subject.document
    if not any(sign in document.text for sign in ("](#", "]: #", "SKILL.md#")):
        return
    anchors = {heading.anchor for heading in document.body.headings}
    links = [
        (found.anchor, found.anchor_span)
        for found in subject.references
        if found.anchor and found.anchor_span and found.path in ("", "SKILL.md")
        if slug(found.anchor) not in anchors and not re.fullmatch(r"top|L\d[L\d-]*", found.anchor)
    ]
    # A fence that is left open hides the headings after it, and is the one cause.
    if not links or (pairing := pair_fences(document)).unclosed:
        return
    explicit = {"".join(names) for names in re.findall(_EXPLICIT, document.text)}
    for number, (anchor, span) in enumerate(links):
        if anchor in explicit or pairing.holds(span.start):
            continue
        near = _nearest(document, anchor) if number < _MOST_SEARCHES else []
        fixes = tuple(Fix(f"Change to `#{known}`", (Edit(span, known),)) for known in near)
        yield Finding(span, f"No heading has the anchor {shown('#' + anchor, 80)}", fixes)


def _nearest(document: Document, anchor: str) -> list[str]:
    """The heading that was added to, or else one that is spelt nearly so."""
    known = [heading.anchor for heading in islice(document.body.headings, _MOST_COMPARED)]
    stem = slug(anchor)
    longer = [each for each in known if each.startswith(f"{stem}-")]
    longer = longer or [each for each in known if f"-{stem}-" in f"-{each}-"]
    return longer if len(longer) == 1 else nearest(anchor, known, limit=1, cutoff=0.75)


RULE = Rule(
    id="anchor-not-found",
    severity="info",
    doc="""\
A link points to a heading that this file does not have.

The link leads nowhere, usually because the heading was reworded. Anchors are made as GitHub makes
them; `id` and `name` attributes and `{#id}` count too. Anchors in other files are not checked.
""",
    check=check,
    bad=with_body("See [below](#filing-in).\n\n## Filling in"),
    good=with_body("See [below](#filling-in).\n\n## Filling in"),
    fix="Points to the nearest heading",
)
