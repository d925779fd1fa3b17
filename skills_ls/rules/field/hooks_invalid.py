import re
from collections.abc import Iterator

from skills_ls.index.subject import Subject
from skills_ls.rules.entries import is_blank, parsed, shown
from skills_ls.rules.examples import pdf_skill
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.rules.spelling import meant_word
from skills_ls.spec.hooks import EVENTS, HANDLERS
from skills_ls.syntax.nodes import Entry, Mapping, Node, Scalar, Sequence
from skills_ls.syntax.values import to_json
from skills_ls.text.edits import Edit, Fix, Span
from skills_ls.text.words import series

# Events are added often, so one that is named like the others may be real.
_EVENT_LIKE = re.compile(r"(?:[A-Z][a-z]++){2,}+")
_TYPES = series([f"`{kind}`" for kind in HANDLERS], "or")


def check(subject: Subject) -> Iterator[Finding]:
    frontmatter = parsed(subject)
    if not frontmatter or not (hooks := frontmatter.get("hooks")) or is_blank(hooks):
        return
    if not isinstance(hooks.value, Mapping):
        yield Finding(hooks.key.span, "`hooks` takes a mapping from events such as `PreToolUse`")
        return
    for event in hooks.value.entries:
        yield from _event(event)


def _event(event: Entry) -> Iterator[Finding]:
    if event.name not in EVENTS:
        meant = meant_word(event.name, EVENTS)
        if meant or not _EVENT_LIKE.fullmatch(event.name):
            fault = f"{shown(event.name)} is not a hook event, so its hooks never run"
            yield _unknown(event.key.span, fault, meant)
            return
    if not isinstance(event.value, Sequence):
        yield Finding(event.key.span, f"{shown(event.name)} takes a list, each item with `hooks`")
        return
    for group in event.value.items:
        handlers = group.get("hooks") if isinstance(group, Mapping) else None
        if handlers is None:
            yield Finding(_head(group), "This item needs `hooks`, the list of its handlers")
        elif not isinstance(handlers.value, Sequence):
            yield Finding(handlers.key.span, "`hooks` takes a list of handlers, each after `- `")
        else:
            for handler in handlers.value.items:
                yield from _handler(handler)


def _handler(handler: Node) -> Iterator[Finding]:
    kind = handler.get("type") if isinstance(handler, Mapping) else None
    if not isinstance(handler, Mapping) or not kind or not isinstance(kind.value, Scalar):
        yield Finding(_head(handler), f"A handler needs a `type`: {_TYPES}")
        return
    if (name := kind.value.value) not in HANDLERS:
        span = kind.value.span if name else kind.key.span
        yield _unknown(span, f"A handler's `type` is {_TYPES}", meant_word(name, HANDLERS))
        return
    for key in HANDLERS[name]:
        if not (entry := handler.get(key)) or is_blank(entry):
            yield Finding(kind.span, f"A handler of type `{name}` needs `{key}`")
        elif not isinstance(entry.value, Scalar):
            yield Finding(entry.key.span, f"`{key}` takes text, in quotes if it holds YAML's signs")
    timeout = handler.get("timeout")
    if timeout and isinstance(timeout.value, Scalar) and isinstance(to_json(timeout.value), str):
        yield Finding(timeout.value.span, "`timeout` takes a number of seconds")


def _unknown(span: Span, fault: str, meant: str | None) -> Finding:
    if meant is None:
        return Finding(span, fault)
    fix = Fix(f"Change to `{meant}`", (Edit(span, meant),))
    return Finding(span, f"{fault}; did you mean `{meant}`?", (fix,))


def _head(node: Node) -> Span:
    return node.entries[0].key.span if isinstance(node, Mapping) and node.entries else node.span


RULE = Rule(
    "hooks-invalid",
    "warning",
    """`hooks` does not have the shape that Claude Code reads.

It maps each event to a list of items. An item has an optional `matcher`, and `hooks`: a list of
handlers, each with a `type` and what that type needs. The shape and the events come from the Claude
Agent SDK's types for Claude Code 2.1.358.""",
    check,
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
)
