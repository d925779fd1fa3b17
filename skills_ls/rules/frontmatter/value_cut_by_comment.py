import re
from collections.abc import Iterator

from skills_ls.assistants.causes import MISSING, Cause
from skills_ls.index.checked import CheckedSkill
from skills_ls.index.kinds import PROMPTS
from skills_ls.rules.entries import is_blank, parsed, shown
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.rules.targets import blaming, effects, with_effects
from skills_ls.syntax.frontmatter import Frontmatter
from skills_ls.syntax.nodes import Entry, Mapping, Scalar
from skills_ls.syntax.quoting import requoted
from skills_ls.syntax.repair import fold
from skills_ls.text.edits import Edit, Fix, Span
from skills_ls.text.escape import printable
from skills_ls.text.words import collapse

# ` # note` is a comment that the author meant. ` #12` is part of the sentence.
_COMMENT = re.compile(r"[ \t]++(#(?!skills-ls:)\S(?:[^\r\n]*[^ \t\r\n])?)")
# So is ` # `, where the text before it cannot end there or the text after it cannot start so.
_MID_SENTENCE = (
    r"(?:(?<=\bby)|(?<=\bthe)|(?<=\bof)|(?<=\bwith)|(?<=\ba)|(?<=\band)|(?<=\bor)"
    r"|(?<=\w)(?= # (?:of|[0-9]++)\b)) (# (?!skills-ls:)[^\r\n]*[^ \t\r\n])"
)
_COLOUR = re.compile(r"#(?:[0-9a-f]{3}){1,2}\b", re.IGNORECASE)
_PROSE = ("description", "when_to_use", "compatibility", "argument-hint", "short-description")
_TAIL_SHOWN = 40


def check(skill: CheckedSkill) -> Iterator[Finding]:
    frontmatter, text = parsed(skill), skill.document.text
    if not frontmatter or text.find("#", *frontmatter.fences.content) < 0:
        return
    metadata = frontmatter.get("metadata")
    nested = metadata.value.entries if metadata and isinstance(metadata.value, Mapping) else ()
    for entry in (*frontmatter.entries, *nested):
        if not (lost := cut_text(frontmatter, entry)):
            continue
        kept = collapse(entry.value.span.of(text))
        whole = Span(entry.value.span.start if kept else lost.start, lost.end)
        edit = Edit(whole, requoted(whole.of(text), fold(whole.of(text))))
        tail = kept if len(kept) <= _TAIL_SHOWN else f"…{kept[-_TAIL_SHOWN:].lstrip()}"
        result = f'is read as "{printable(tail)}"' if kept else "is empty"
        word = shown(lost.of(text).split()[0])
        cause = f"{word} starts a YAML comment, so {shown(entry.name)} {result}"
        finding = Finding(lost, cause, (Fix("Quote the whole value", (edit,)),))
        blame = blaming(Cause.CUT_BY_COMMENT, *MISSING.values(), key=entry.name)
        found = [] if kept else effects(skill, blame)
        yield with_effects(skill, finding, found) if found else finding


def cut_text(frontmatter: Frontmatter, entry: Entry) -> Span | None:
    """The end of an unquoted value that YAML takes for a comment."""
    value = entry.value
    if not isinstance(value, Scalar) or value.style:
        return None
    text, end = frontmatter.source, value.span.end
    if not (comment := _COMMENT.match(text, end) or re.compile(_MID_SENTENCE).match(text, end)):
        return None
    is_colour = is_blank(entry) and _COLOUR.match(comment[1])
    return Span(*comment.span(1)) if is_colour or entry.name.lower() in _PROSE else None


RULE = Rule(
    id="value-cut-by-comment",
    severity="warning",
    doc="""A `#` after a space cuts an unquoted value short.

YAML reads the rest of the line as a comment. The file is valid, so no assistant complains, and
the model sees only the first part. `C#` is left alone, and so is a comment written as `# note`
unless it plainly stands in the middle of a sentence.""",
    check=check,
    bad=Example("---\nname: pdf\ndescription: Posts PDFs to #ops daily.\n---\nPost the file.\n"),
    good=Example('---\nname: pdf\ndescription: "Posts PDFs to #ops daily."\n---\nPost the file.\n'),
    fix="Quotes the whole value",
    reads=PROMPTS,
)
