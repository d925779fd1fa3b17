import re
from collections.abc import Iterator
from itertools import islice

from skills_ls.index.checked import CheckedFile, CheckedSkill
from skills_ls.rules.body.fences import pair_fences
from skills_ls.rules.bundle.reading import is_reached, references_of
from skills_ls.rules.entries import shown
from skills_ls.rules.examples import with_body
from skills_ls.rules.rule import Finding, Rule
from skills_ls.spec.file_names import is_markdown
from skills_ls.spec.limits import SKILL_FILE
from skills_ls.syntax.body import anchor_of
from skills_ls.syntax.document import Document
from skills_ls.syntax.references import PathReference
from skills_ls.text.edits import Edit, Fix, Span
from skills_ls.text.paths import relative
from skills_ls.text.words import composed, nearest

_EXPLICIT = r"""\b(?:id|name)=["']?([^\s"'>]++)|\{#([^\s{}]++)\}"""
_MOST_FINDINGS = 100
# A page copied from a site has anchors that the site made in its own way.
_MOST_IN_OWN_WORK = 8
_MOST_SEARCHES = 20
_MOST_COMPARED = 200


def check(file: CheckedFile) -> Iterator[Finding]:
    dead = list(islice(_dead_anchors(file), _MOST_FINDINGS))
    if not dead:
        return
    if file.kind == "bundled" and (len(dead) > _MOST_IN_OWN_WORK or not is_reached(file)):
        return
    templates = pair_fences(file.document)
    for number, (link, span, target) in enumerate(dead):
        if templates.holds(span.start):
            continue
        label = _label(file.document, link)
        near = _nearest(target, link.anchor, label) if number < _MOST_SEARCHES else []
        fixes = tuple(Fix(f"Change to `#{known}`", (Edit(span, known),)) for known in near)
        where = "" if target is file.document else f" in {shown(link.path, 80)}"
        yield Finding(
            span, f"No heading{where} has the anchor {shown('#' + link.anchor, 80)}", fixes
        )


def _dead_anchors(file: CheckedFile) -> Iterator[tuple[PathReference, Span, Document]]:
    if not any(sign in file.document.text for sign in ("](#", "]: #", ".md#")):
        return
    known: dict[str, tuple[Document, set[str]] | None] = {}
    for link in file.own_references if isinstance(file, CheckedSkill) else references_of(file):
        if not link.anchor or not link.anchor_span or re.fullmatch(r"top|L\d[L\d-]*", link.anchor):
            continue
        if link.path not in known:
            target = _target(file, link)
            # A fence that is left open hides the headings after it, and is the one cause.
            is_readable = target and not target.fault and not pair_fences(target).unclosed
            known[link.path] = (target, _anchors(target)) if target and is_readable else None
        if found := known[link.path]:
            document, anchors = found
            if link.anchor not in anchors and anchor_of(link.anchor) not in anchors:
                yield link, link.anchor_span, document


def _target(file: CheckedFile, link: PathReference) -> Document | None:
    """The file itself, or other Markdown of its skill's."""
    resolver = file.resolver
    target, bundle = resolver.resolve(link), resolver.bundle
    if target and target.path == resolver.file:
        return file.document
    if not (target and bundle and target.state == "found" and is_markdown(target.path)):
        return None
    own = relative(target.path, bundle.directory)
    is_listed = own == SKILL_FILE or bundle.find(composed(own))
    return file.lookups.document(target.path) if is_listed and own not in bundle.leaving else None


def _label(document: Document, link: PathReference) -> str:
    whole = document.body.link_at(link.span.start)
    return whole.of(document.text).partition("](")[0].removeprefix("[") if whole else ""


def _anchors(document: Document) -> set[str]:
    explicit = {"".join(names) for names in re.findall(_EXPLICIT, document.text)}
    return explicit | {heading.anchor for heading in document.body.headings}


def _nearest(document: Document, anchor: str, label: str) -> list[str]:
    """The heading that the link's text names, one that was added to, or one spelt nearly so."""
    known = [heading.anchor for heading in islice(document.body.headings, _MOST_COMPARED)]
    if label and (named := anchor_of(label)) in known:
        return [named]
    stem = anchor_of(anchor)
    longer = [each for each in known if each.startswith(f"{stem}-")]
    longer = longer or [each for each in known if f"-{stem}-" in f"-{each}-"]
    if len(longer) == 1:
        return longer
    near = nearest(anchor, known, limit=1, cutoff=0.75)
    # `docs-setup` is one letter from `dock-setup`, but may as well be short for another heading.
    rivals = (each for each in known if each not in near and _is_abbreviated(each, stem))
    return [] if any(rivals) else near


def _is_abbreviated(heading: str, anchor: str) -> bool:
    words, short = heading.split("-"), anchor.split("-")
    return len(words) == len(short) and all(
        word.startswith(part.removesuffix("s")) for word, part in zip(words, short, strict=True)
    )


RULE = Rule(
    id="anchor-not-found",
    severity="info",
    doc="""\
A link points to a heading that is not there.

The link leads nowhere, usually because the heading was reworded. Anchors are made as GitHub makes
them; `id` and `name` attributes and `{#id}` count too. Links between a skill and
the bundled Markdown that it leads to are checked too.
""",
    check=check,
    bad=with_body("See [below](#filing-in).\n\n## Filling in"),
    good=with_body("See [below](#filling-in).\n\n## Filling in"),
    fix="Points to the nearest heading",
    reads=("skill", "bundled"),
)
