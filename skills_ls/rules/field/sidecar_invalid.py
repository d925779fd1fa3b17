import re
from collections.abc import Iterator

from skills_ls.assistants import PROFILES
from skills_ls.assistants.sidecar import SIDECAR
from skills_ls.index.checked import CheckedFile
from skills_ls.rules.entries import shown
from skills_ls.rules.examples import pdf_skill
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.rules.shape_faults import respelt, shape_faults, unknown_keys
from skills_ls.rules.targets import sentence, who
from skills_ls.spec.shapes import Object
from skills_ls.spec.sidecar import SECTIONS, SIDECAR_SHAPE
from skills_ls.syntax.compose import YamlError, compose
from skills_ls.syntax.document import Document
from skills_ls.syntax.nodes import Mapping, Scalar
from skills_ls.syntax.shaped import Shaped, shaped
from skills_ls.text.edits import Span

_COMMENT = re.compile(" *#")
_SECTION_OF = {key: name for name, section in SECTIONS.items() for key in section.keys}
_WHOLE_FILE, _LINE = "this whole file", "this line"


def check(file: CheckedFile) -> Iterator[Finding]:
    targets = file.explicit_targets or PROFILES.values()
    readers = [profile.title for profile in targets if profile.reads_sidecar]
    if not readers or file.document.fault:
        return
    for lost, finding in _faults(file.document):
        cause = finding.message[:1].lower() + finding.message[1:]
        message = sentence(f"{who(readers, 'ignores', 'ignore')} {lost}: {cause}")
        yield finding._replace(message=message)


def _faults(document: Document) -> Iterator[tuple[str, Finding]]:
    """Each after what is lost by it."""
    text = document.text
    root = compose(text)
    if isinstance(root, YamlError):
        if not root.past_limit:
            end = document.lines.span_at(root.offset).end
            span = Span(min(root.offset, end), end)
            yield _WHOLE_FILE, Finding(span, f"it is not valid YAML ({root.problem})")
        return
    if root is None:
        return
    for value in shaped(root, SIDECAR_SHAPE):
        node = value.node
        if not (isinstance(node, Scalar) and node.is_null):
            lost = _LINE if value.fits else _WHOLE_FILE
            yield from ((lost, finding) for finding in shape_faults(value, text))
            yield from ((_LINE, finding) for finding in _stray_keys(value))
            yield from ((_WHOLE_FILE, finding) for finding in _repeated_keys(value))
        elif value.key and value.name == "brand_color" and _COMMENT.match(text, node.span.end):
            cause = "`brand_color` needs quotes, or its `#` starts a comment"
            yield _LINE, Finding(value.key.span, cause)


def _stray_keys(value: Shaped) -> Iterator[Finding]:
    for entry, meant in unknown_keys(value):
        if section := _SECTION_OF.get(entry.name):
            yield Finding(entry.key.span, f"`{entry.name}` belongs under `{section}`")
        elif meant:
            cause = f"{shown(entry.name)} should be spelt `{meant}`"
            yield Finding(entry.key.span, cause, (respelt(entry.key, meant),))


def _repeated_keys(value: Shaped) -> Iterator[Finding]:
    if isinstance(value.node, Mapping) and isinstance(value.shape, Object):
        seen = set[str]()
        for entry in value.node.entries:
            if entry.name in seen and entry.name in value.shape.keys:
                yield Finding(entry.key.span, f"`{entry.name}` appears twice")
            seen.add(entry.name)


RULE = Rule(
    id="sidecar-invalid",
    severity="warning",
    doc="""The skill's `agents/openai.yaml` has a fault.

Codex reads the skill's display name, icons and invocation policy from that file. By its source, a
syntax or type error discards the whole file, policy included, and the skill loads without it. A
value that is too long or malformed is discarded alone.""",
    check=check,
    bad=Example(pdf_skill(), {SIDECAR: 'policy:\n  allow_implicit_invocation: "no"\n'}),
    good=Example(pdf_skill(), {SIDECAR: "policy:\n  allow_implicit_invocation: false\n"}),
    fix="Corrects a misspelt key, or a value where one reading is clear",
    reads=("sidecar",),
)
