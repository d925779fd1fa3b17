import os
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from skills_ls.index.subject import Subject
from skills_ls.rules.body.example import with_body
from skills_ls.rules.body.fences import pair_fences
from skills_ls.rules.entries import shown
from skills_ls.rules.rule import Finding, Rule
from skills_ls.syntax.body import slug
from skills_ls.syntax.document import Document
from skills_ls.text.edits import Edit, Fix, Span
from skills_ls.text.words import nearest

_EXPLICIT = r"""\b(?:id|name)=["']?([^\s"'>]++)|\{#([^\s{}]++)\}"""
_NO_HEADING = r"top|L\d[L\d-]*"
_MOST_FILES = 50
_MOST_SEARCHES = 20
_MOST_COMPARED = 200


def check(subject: Subject) -> Iterator[Finding]:
    document = subject.document
    if not any(sign in document.text for sign in ("](#", "]: #", ".md#")):
        return
    links_by_path = defaultdict[str, list[tuple[str, Span]]](list)
    for found in subject.references:
        if found.anchor and found.anchor_span and not re.fullmatch(_NO_HEADING, found.anchor):
            links_by_path[found.path].append((found.anchor, found.anchor_span))
    for path, links in islice(links_by_path.items(), _MOST_FILES):
        if target := _target(subject, path):
            place = "" if target is document else f" in {shown(path, 80)}"
            yield from _dead_anchors(document, links, target=target, place=place)


def _target(subject: Subject, path: str) -> Document | None:
    """The skill's own file, or a Markdown file that it bundles."""
    if path in ("", "SKILL.md"):
        return subject.document
    bundle = subject.bundle
    if not path.endswith(".md") or not (spelt := bundle.find(path)) or spelt in bundle.leaving:
        return None
    target = subject.lookups.document(os.path.join(bundle.directory, *spelt.split("/")))
    return None if target.fault else target


def _dead_anchors(
    document: Document, links: list[tuple[str, Span]], *, target: Document, place: str
) -> Iterator[Finding]:
    anchors = {heading.anchor for heading in target.body.headings}
    dead = [(anchor, span) for anchor, span in links if slug(anchor) not in anchors]
    # A fence that is left open hides the headings after it, and is the one cause.
    if not dead or pair_fences(target).unclosed:
        return
    explicit = {"".join(names) for names in re.findall(_EXPLICIT, target.text)}
    fences = pair_fences(document)
    for number, (anchor, span) in enumerate(dead):
        if anchor in explicit or fences.holds(span.start):
            continue
        near = _nearest(target, anchor) if number < _MOST_SEARCHES else []
        fixes = tuple(Fix(f"Change to `#{known}`", (Edit(span, known),)) for known in near)
        yield Finding(span, f"No heading{place} has the anchor {shown('#' + anchor, 80)}", fixes)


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
A link points to a heading that its file does not have.

The link leads nowhere, usually because the heading was reworded. Anchors are made as GitHub makes
them; `id` and `name` attributes and `{#id}` count too. Checked are links within the file, and
links to the Markdown files that the skill bundles.
""",
    check=check,
    bad=with_body("See [below](#filing-in).\n\n## Filling in"),
    good=with_body("See [below](#filling-in).\n\n## Filling in"),
    fix="Points to the nearest heading",
)
