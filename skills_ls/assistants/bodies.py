"""What assistants make of a skill's text when it is activated, as they were seen to."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from skills_ls.assistants import claude_body
from skills_ls.text.edits import Span


class Call(NamedTuple):
    file_text: str
    body: str
    arguments: str
    words: Sequence[str]
    """The arguments, split as a shell would."""
    names: Sequence[str]
    """Those that the skill declares for its arguments."""
    variables: Mapping[str, str]


class Sent(NamedTuple):
    text: str
    commands: Sequence[str] = ()
    """The shell directives, which stay in `text` where their output would go."""


def whole_file(call: Call) -> Sent:
    return Sent(call.file_text)


def trimmed_body(call: Call) -> Sent:
    return Sent(call.body.strip())


def copilot_cli(call: Call) -> Sent:
    return Sent(call.body.replace("\r\n", "\n").lstrip("\n"))


def claude_code(call: Call) -> Sent:
    names = "".join(rf"|{re.escape(name)}(?![\w\[])" for name in call.names)
    token = rf"(?P<escape>(?<!\\)\\)?\$(?P<what>ARGUMENTS(?:\[[0-9]{{1,6}}\])?|[0-9]{names})"
    body, took_any = call.body.lstrip(), False

    def filled(found: re.Match[str]) -> str:
        nonlocal took_any
        if found["escape"]:
            return found[0][1:]
        value = _claude_argument(call, found["what"])
        is_text = found["what"].isdigit() and not claude_body.takes_for_argument(
            body, found.start()
        )
        if value is None or is_text:
            return found[0]
        took_any = True
        return value

    text = re.sub(token, filled, body)
    if call.arguments and not took_any:
        text += f"\n\nARGUMENTS: {call.arguments}"
    text = re.sub(r"\$\{\w+\}", lambda found: call.variables.get(found[0], found[0]), text)
    return Sent(text, [each for _, each in claude_body.shell_directives(text, Span(0, len(text)))])


def _claude_argument(call: Call, what: str) -> str | None:
    """None where the placeholder stays as text."""
    if what == "ARGUMENTS":
        return call.arguments
    if what in call.names:
        return dict(zip(call.names, call.words, strict=False)).get(what, "")
    position = int(what.removeprefix("ARGUMENTS").strip("[]"))
    return call.words[position] if position < len(call.words) else None


_NUMBERED = re.compile(r"\$([0-9]{1,9})")


def opencode(call: Call) -> Sent:
    """Only the user can give arguments, and only a typed `/name` is expanded."""
    body = call.body.strip()
    if not call.arguments:
        return Sent(body)
    last = max(map(int, _NUMBERED.findall(body)), default=None)

    def filled(found: re.Match[str]) -> str:
        number = int(found[1])
        if number == last:
            return " ".join(call.words[number - 1 :])
        return " ".join(call.words[number - 1 : number]) if number else "undefined"

    text = _NUMBERED.sub(filled, body).replace("$ARGUMENTS", call.arguments.strip())
    if call.words and last is None and "$ARGUMENTS" not in body:
        text += f"\n\n{call.arguments}"
    return Sent(text, re.findall(r"!`([^`]+)`", text))
