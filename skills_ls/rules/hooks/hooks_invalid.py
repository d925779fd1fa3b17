import re
from collections.abc import Iterator

from skills_ls.index.checked import CheckedFile
from skills_ls.index.kinds import PROMPTS
from skills_ls.rules.entries import is_blank, shown
from skills_ls.rules.examples import pdf_skill
from skills_ls.rules.hooks.places import event_maps, hooks_field
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.spec.hooks import EVENTS, GUARDING_EVENTS, HANDLERS
from skills_ls.syntax.nodes import Entry, Mapping, Node, Scalar, Sequence
from skills_ls.syntax.shaped import type_of
from skills_ls.syntax.values import to_json
from skills_ls.text.edits import Edit, Fix, Span
from skills_ls.text.slips import meant_word
from skills_ls.text.words import series

# Events are added often, so one that is named like the others may be real.
_EVENT_LIKE = re.compile(r"(?:[A-Z][a-z]++){2,}+")
_TYPES = series([f"`{kind}`" for kind in HANDLERS], "or")


def check(file: CheckedFile) -> Iterator[Finding]:
    hooks = hooks_field(file)
    if hooks and not is_blank(hooks) and not isinstance(hooks.value, Mapping):
        yield Finding(hooks.key.span, "`hooks` takes a mapping from events such as `PreToolUse`")
    is_entry = file.format is not None and file.format.role == "marketplace"
    for events in event_maps(file):
        for event in events.entries:
            is_grave = is_entry or (file.kind == "manifest" and event.name in GUARDING_EVENTS)
            for finding in _event(event, file):
                yield finding._replace(severity="error") if is_grave else finding


def _event(event: Entry, file: CheckedFile) -> Iterator[Finding]:
    if event.name not in EVENTS:
        if event.name == "hooks":
            yield Finding(event.key.span, "The events stand right here, without a second `hooks`")
            return
        meant = meant_word(event.name, EVENTS)
        if meant or not _EVENT_LIKE.fullmatch(event.name):
            fault = f"{shown(event.name)} is not a hook event, so its hooks never run"
            yield _unknown(event.key, fault, meant)
            return
    if not isinstance(event.value, Sequence):
        yield Finding(event.key.span, f"{shown(event.name)} takes a list, each item with `hooks`")
        return
    for group in event.value.items:
        handlers = group.get("hooks") if isinstance(group, Mapping) else None
        matcher = group.get("matcher") if isinstance(group, Mapping) else None
        if matcher and file.kind == "manifest" and type_of(matcher.value) != "text":
            yield Finding(matcher.key.span, "`matcher` takes text, such as `Edit|Write`")
        if handlers is None:
            yield Finding(_head(group), "This item needs `hooks`, the list of its handlers")
        elif not isinstance(handlers.value, Sequence):
            yield Finding(handlers.key.span, "`hooks` takes a list of handlers")
        else:
            for handler in handlers.value.items:
                yield from _handler(handler)


def _handler(handler: Node) -> Iterator[Finding]:
    kind = handler.get("type") if isinstance(handler, Mapping) else None
    if not isinstance(handler, Mapping) or not kind or not isinstance(kind.value, Scalar):
        yield Finding(_head(handler), f"A handler needs a `type`: {_TYPES}")
        return
    if (name := kind.value.value) not in HANDLERS:
        yield _unknown(
            kind.value if name else kind.key,
            f"A handler's `type` is {_TYPES}",
            meant_word(name, HANDLERS),
        )
        return
    for key in HANDLERS[name]:
        if not (entry := handler.get(key)) or is_blank(entry):
            yield Finding(kind.span, f"A handler of type `{name}` needs `{key}`")
        elif type_of(entry.value) != "text":
            yield Finding(entry.key.span, f"`{key}` takes text; put the value in quotes")
    if timeout := handler.get("timeout"):
        seconds = to_json(timeout.value)
        if isinstance(seconds, bool) or not isinstance(seconds, int | float) or seconds <= 0:
            yield Finding(timeout.value.span, "`timeout` takes a number of seconds above zero")
    for switch in filter(None, map(handler.get, ("async", "once"))):
        if type_of(switch.value) != "true or false":
            yield Finding(switch.span, f"`{switch.name}` takes `true` or `false`, without quotes")


def _unknown(word: Node, fault: str, meant: str | None) -> Finding:
    span = word.span
    if meant is None:
        return Finding(span, fault)
    quote = word.quote if isinstance(word, Scalar) else ""
    fix = Fix(f"Change to `{meant}`", (Edit(span, f"{quote}{meant}{quote}"),))
    return Finding(span, f"{fault}; did you mean `{meant}`?", (fix,))


def _head(node: Node) -> Span:
    return node.entries[0].key.span if isinstance(node, Mapping) and node.entries else node.span


RULE = Rule(
    id="hooks-invalid",
    severity="warning",
    doc="""`hooks` does not have the shape that Claude Code reads.

It maps each event to a list of items. An item has an optional `matcher`, and `hooks`: a list of
handlers, each with a `type` and what that type needs. The shape and the events come from the Claude
Agent SDK's types for Claude Code 2.1.358. In a manifest, a fault under `PreToolUse` or
`PermissionRequest` is an error, as none of the file's hooks then apply.""",
    check=check,
    bad=Example(pdf_skill("hooks:", "  Stop:", "    - type: command", "      command: make lint")),
    good=Example(
        pdf_skill(
            "hooks:",
            "  Stop:",
            "    - hooks:",
            "        - type: command",
            "          command: make lint",
        )
    ),
    fix="Corrects a misspelt event or type",
    reads=(*PROMPTS, "manifest"),
)
