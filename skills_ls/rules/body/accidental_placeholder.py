import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

from skills_ls.assistants import Profile
from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.body.repeats import also_at
from skills_ls.rules.body.strings import is_in_string
from skills_ls.rules.examples import with_body
from skills_ls.rules.rule import Finding, Rule
from skills_ls.rules.targets import who
from skills_ls.syntax.body import PROSE_BLOCKS, SHELLS, CodeBlock
from skills_ls.syntax.document import Document
from skills_ls.syntax.placeholders import Placeholder, find_placeholders, takes_arguments
from skills_ls.text.edits import Edit, Fix, insert
from skills_ls.text.words import count, first_few

Meaning = Literal[
    "a price",
    "an awk field",
    "a shell parameter",
    "part of the code",
    "part of a hash",
    "part of a formula",
]

_ANY = re.compile(r"\$[0-9]")
_AMOUNT_TAIL = r"\+|[-\u2013~](?:\$\d)?\d| per\b"
_SQL = r"\b(?:SELECT|INSERT|UPDATE|DELETE|WHERE|VALUES)\b"
_IN_A_CALL = r"""\w\([^()"'\r\n]*\Z"""
_SCRIPT = r"#!/|\w\(\) ?\{"
_HASH = r"\$(?:[1567y]|2[abxy]?|argon2\w*|scrypt|pbkdf2[\w-]*|apr1)\$(?![0-9](?!\w))"
_FORMULA = r'\$[0-9.]++(?:|(?=[^$\r\n]{0,60}[\\^])[^$"\r\n]{1,60}(?<![\s\\]))\$(?![0-9])'
_REACH = 200


def check(skill: CheckedSkill) -> Iterator[Finding]:
    document = skill.document
    if not _ANY.search(document.text, *document.body_span):
        return
    if not (targets := [target for target in skill.targets if target.substitutes_arguments]):
        return
    for meaning, accidents in _accidents(document).items():
        takers_of = {found: _takers(document.text, found, targets) for found in accidents}
        shown = max(accidents, key=lambda found: (len(takers_of[found]), found.position <= 9))
        takers = takers_of[shown]
        # Nobody gives a skill ten arguments, so no older release takes `$49`.
        older = [t for t in targets if t.careless_release and t not in takers]
        older = older if shown.position <= 9 else []
        if not (takers or older):
            continue
        spans = [shown.span, *(found.span for found in accidents if found is not shown)]
        message = _message(shown.text, meaning, takers, older)
        is_sure = any(skill.settings.targets or not t.expands_only_when_typed for t in takers)
        yield Finding(
            shown.span,
            f"{message} ({count(len(spans), 'place')})" if len(spans) > 1 else message,
            _fixes(document, meaning, accidents, targets=skill.targets),
            "warning" if is_sure else "info",
            also_at(document, spans),
        )


def _takers(text: str, found: Placeholder, targets: list[Profile]) -> list[Profile]:
    return [target for target in targets if target.takes_for_argument(text, found.span.start)]


def _message(token: str, meaning: Meaning, takers: list[Profile], older: list[Profile]) -> str:
    names = [target.in_sentence for target in takers]
    names += (f"{target.in_sentence} {target.careless_release}" for target in older)
    is_typed = not older and all(target.expands_only_when_typed for target in takers)
    when = " when the user types the command" if is_typed else ""
    newer = "".join(f"; {target.version} leaves it alone" for target in older)
    they_take = who(names, "takes", "take")
    return f"{they_take} `{token}` for an argument{when}, but it is {meaning}{newer}"


def _accidents(document: Document) -> dict[Meaning, list[Placeholder]]:
    text = document.text
    has_arguments = takes_arguments(document)
    accidents = defaultdict[Meaning, list[Placeholder]](list)
    doubtful = []
    for found in find_placeholders(text, document.body_span):
        if found.kind != "position" or found.escaped:
            continue
        if meaning := _meaning(document, found, has_arguments):
            accidents[meaning].append(found)
        elif not has_arguments and document.body.code_at(found.span.start) is None:
            doubtful.append(found)
    # Among prices, a bare `$2` is one too.
    if "a price" in accidents:
        accidents["a price"] = sorted(accidents["a price"] + doubtful)
    return accidents


def _meaning(document: Document, found: Placeholder, has_arguments: bool) -> Meaning | None:
    text, (start, end) = document.text, found.span
    word_start = re.split(r"[^\w$=,./+-]", text[max(start - 60, 0) : start])[-1]
    if re.search(_HASH, word_start + text[start : end + 3]):
        return "part of a hash"
    if re.compile(_FORMULA).match(text, start):
        return "part of a formula"
    before = _code_before(document, start)
    is_query = bool(re.search(_SQL, before))
    if (
        found.look_alike == "a price"
        and text.startswith(",", end)
        and re.search(_IN_A_CALL, before)
    ):
        return "part of the code"  # as in `substr($1,1,3)`
    if found.look_alike:
        return found.look_alike
    is_amount = not has_arguments and re.match(_AMOUNT_TAIL, text[end : end + 10])
    if (is_amount or found.position > 9) and not (text[start - 1].isupper() or is_query):
        return "a price"
    if has_arguments:
        return None
    code = document.body.code_at(start)
    if not isinstance(code, CodeBlock):
        return "part of the code" if is_query else None
    if is_query or code.language not in (*SHELLS, *PROSE_BLOCKS, "yaml"):
        return "part of the code"
    opening = text[code.span.start : code.span.start + 60]
    if not (re.search(_SCRIPT, before) or "#!/" in opening):
        return None
    return "a shell parameter" if _is_expanded(document, code, found) else "part of the code"


def _is_expanded(document: Document, block: CodeBlock, found: Placeholder) -> bool:
    """Whether the block is shell, and the shell itself would put a value in that place."""
    script = document.body.script_at(found.span.start)
    if script is None or found.span not in script.variables:
        return False
    if block.language in SHELLS:
        return True
    written = block.span.of(document.text)
    if "#!/" in written:
        return bool(re.search(r"#!/.*\b(?:ba|z|da|k)?sh\b", written))
    # Much JavaScript happens to parse as shell, though as a shell script it would be an odd one.
    return not script.has_error and not re.search(r"[`]|\w\((?!\))|\b(?:const|let|var)\b", written)


def _code_before(document: Document, offset: int) -> str:
    """Empty in prose."""
    code = document.body.code_at(offset)
    start = code.span.start if isinstance(code, CodeBlock) else code.start if code else offset
    return document.text[max(offset - _REACH, start) : offset].lstrip("`")


def _is_prose(document: Document, found: Placeholder) -> bool:
    code = document.body.code_at(found.span.start)
    if not isinstance(code, CodeBlock):
        return code is None
    is_string = is_in_string(_code_before(document, found.span.start))
    return code.language in PROSE_BLOCKS and not is_string


def _is_in_awk_string(document: Document, found: Placeholder) -> bool:
    start = found.span.start
    program = document.text[max(start - 2000, 0) : start].rpartition("'")[2]
    return program.count('"') % 2 == 1


def _fixes(
    document: Document,
    meaning: Meaning,
    accidents: list[Placeholder],
    *,
    targets: Sequence[Profile],
) -> tuple[Fix, ...]:
    def respell(title: str, form: str) -> Fix:
        edits = (Edit(found.span, form.format(found.text[1:])) for found in accidents)
        return Fix(title, tuple(edits))

    def write_as(form: str, reader: str) -> Fix:
        spellings = dict.fromkeys(f"`{form.format(found.text[1:])}`" for found in accidents)
        return respell(f"Write as {first_few([*spellings], 3)}, which {reader} reads alike", form)

    honouring = [target.in_sentence for target in targets if target.honours_dollar_escape]
    backslashes = tuple(insert(found.span.start, "\\") for found in accidents)
    by_whom = f", which {who(honouring, 'honours', 'honour')}" if honouring else ""
    escape = Fix(f"Escape as `\\$`{by_whom}", backslashes)
    if meaning == "a price" and all(_is_prose(document, found) for found in accidents):
        space = respell("Put a space after `$`", "$ {}")
        return (escape, space) if honouring else (space, escape)
    fixes = []
    if meaning == "an awk field" and not any(_is_in_awk_string(document, f) for f in accidents):
        fixes.append(write_as("$({})", "awk"))
    if meaning == "a shell parameter":
        fixes.append(write_as("${{{}}}", "the shell"))
    # An assistant that keeps the backslash would hand the model broken code.
    if len(honouring) == len(targets) and meaning != "part of a hash":
        fixes.append(escape)
    return tuple(fixes)


RULE = Rule(
    id="accidental-placeholder",
    severity="warning",
    doc="""\
A price, an awk field or a parameter in code reads as an argument placeholder.

Claude Code 2.1.358 puts an argument in place of `$0` to `$9` whenever it is given that many, in
code too, so `$5/month` becomes `x/month`. It leaves `$10`, `$1.50`, `$1,000`, `US$5` and the
plainest `awk '{print $1}'` alone, all of which 2.1.304 replaces. OpenCode 1.19.5 replaces every one
when the user types `/name`, even with no arguments, and has no escape. This is a warning where the
newer Claude Code is affected or `targets` names OpenCode, and otherwise info. Other assistants keep
the backslash of `\\$`, which breaks code.
""",
    check=check,
    bad=with_body("A page costs $5/month."),
    good=with_body("A page costs 5 dollars a month."),
    by_target=True,
    fix="Escapes the `$`, or writes it in a form that no assistant replaces and code reads alike",
)
