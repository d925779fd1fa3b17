import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby

from skills_ls.index.checked import CheckedFile
from skills_ls.index.kinds import ALL_KINDS
from skills_ls.rules.examples import with_body
from skills_ls.rules.rule import Finding, Rule
from skills_ls.spec.file_names import is_markdown
from skills_ls.syntax.document import Document
from skills_ls.text.edits import Edit, Fix, Span
from skills_ls.text.escape import printable
from skills_ls.text.words import count

_INVISIBLE = (
    "[\u200b-\u200d\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufe00-\ufe0f\ufeff"
    "\U000e0000-\U000e007f\U000e0100-\U000e01ef]"
)
_RUN = re.compile(f"{_INVISIBLE}{_INVISIBLE}*+")
_TAG = "[\U000e0000-\U000e007f]"
_DIRECTION = "[\u202a-\u202e\u2066-\u2069]"
_RIGHT_TO_LEFT = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
_FLAG = "\U0001f3f4\U000e0067\U000e0062[\U000e0061-\U000e007a]{3}\U000e007f"
_JOINING = "[\ufe00-\ufe0f\U000e0100-\U000e01ef]{0,2}[\u200c\u200d]?"
_WORD_BREAKING_SCRIPTS = "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]"
_REACH = 200
_ASCII = bytes(range(128))  # most of most files, and far quicker dropped than searched


def check(file: CheckedFile) -> Iterator[Finding]:
    # Data and code have their uses for these characters, and copied pages are full of strays.
    is_prose = file.kind != "bundled" or (is_markdown(file.path) and not file.is_sample)
    for finding in find_hidden_characters(file.document):
        is_stray = file.kind == "bundled" and finding.severity == "info"
        sign = finding.span.of(file.document.text)
        can_deceive = re.search(_TAG, sign) or (re.search(_DIRECTION, sign) and not file.is_sample)
        if can_deceive or (is_prose and not is_stray):
            yield finding


def find_hidden_characters(document: Document) -> Iterator[Finding]:
    text = document.text
    if text.isascii() or not _RUN.search(text.encode().translate(None, _ASCII).decode()):
        return
    runs = (run for run in _RUN.finditer(text, document.has_bom) if not _has_a_use(run))
    for _, on_line in groupby(runs, lambda run: document.lines.line_of(run.start())):
        yield _finding(text, list(on_line))


def _has_a_use(run: re.Match[str]) -> bool:
    text, (start, end) = run.string, run.span()
    if run[0] == "\ufe0f":
        return True
    before, after = text[start - 1 : start], text[end : end + 1]
    if re.fullmatch(_JOINING, run[0]):  # in an emoji, or between letters that join
        return not (_is_plain_letter(before) and _is_plain_letter(after))
    if re.fullmatch(_FLAG, before + run[0]):
        return True
    if run[0] == "\u200b":  # also the usual way to keep a nested fence from closing its block
        return "`" in (before, after) or bool(re.search(_WORD_BREAKING_SCRIPTS, before + after))
    if re.fullmatch("[\u202a-\u202c\u2066-\u2069]{1,2}", run[0]):
        return bool(re.search(_RIGHT_TO_LEFT, text[max(start - _REACH, 0) : end + _REACH]))
    return False


def _is_plain_letter(character: str) -> bool:
    return (character.isascii() and character.isalnum()) or "가" <= character <= "힣"


def _finding(text: str, runs: list[re.Match[str]]) -> Finding:
    hidden = "".join(run[0] for run in runs)
    span = Span(*runs[0].span())
    fixes = [Fix("Remove the invisible characters", tuple(Edit(Span(*r.span()), "") for r in runs))]
    if tags := re.findall(_TAG, hidden):
        # What they spell may be aimed at a model, so no message repeats it.
        edits = tuple(Edit(Span(*run.span()), _spelt_out(run[0])) for run in runs)
        fixes.append(Fix("Show the hidden text", edits))
        message = f"This line hides text from people, in {count(len(tags), 'tag character')}"
        return Finding(span, f"{message} that a model can read", tuple(fixes))
    if turn := re.search(_DIRECTION, hidden):
        message = f"{_name(turn[0])} makes this line look other than it reads"
        return Finding(span, message, tuple(fixes))
    is_in_word = (
        text[span.start - 1 : span.start].isalnum() and text[span.end : span.end + 1].isalnum()
    )
    message = f"This line holds {count(len(hidden), 'invisible character')}: {_name(hidden[0])}"
    return Finding(span, message, tuple(fixes), None if is_in_word or hidden[1:] else "info")


def _name(character: str) -> str:
    return f"U+{ord(character):04X} ({unicodedata.name(character, 'unnamed').lower()})"


def _spelt_out(run: str) -> str:
    return printable("".join(chr(ord(tag) - 0xE0000) for tag in re.findall(_TAG, run)))


RULE = Rule(
    id="hidden-characters",
    severity="warning",
    doc="""\
The file holds characters that a model reads and a person does not see.

Unicode's tag characters can spell out whole instructions, runs of zero-width characters or
variation selectors can encode them, and direction controls reorder a line on screen
(CVE-2021-42574). Emoji, flags, and the joiners and marks that Persian, Hindi, Thai or Hebrew need
are left alone. One stray zero-width character outside a word is only info.
""",
    check=check,
    bad=with_body("Fill in the pass\u200bword field."),
    good=with_body("Fill in the password field."),
    fix="Removes the characters, or shows the text that they spell",
    reads=ALL_KINDS,
)
