import re
from collections.abc import Iterator

from skills_ls.index.checked import CheckedFile
from skills_ls.index.kinds import PROMPTS
from skills_ls.rules.entries import is_blank, shown
from skills_ls.rules.examples import pdf_skill
from skills_ls.rules.hooks.places import event_maps, hooks_field
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.rules.shape_faults import respelt, shape_faults, unknown_keys
from skills_ls.spec.hooks import EVENTS, GUARDING_EVENTS, HOOKS
from skills_ls.spec.shapes import ToolMatcher
from skills_ls.syntax.nodes import Entry, Mapping, Scalar
from skills_ls.syntax.shaped import shaped
from skills_ls.syntax.tool_lists import tool_meant
from skills_ls.text.edits import Edit, Fix, Span
from skills_ls.text.slips import meant_word

# Any other sign makes a matcher a regular expression.
_LIST_OF_NAMES = re.compile(r"[\w ,|-]++")


def check(file: CheckedFile) -> Iterator[Finding]:
    hooks = hooks_field(file)
    if hooks and not is_blank(hooks) and not isinstance(hooks.value, Mapping):
        yield Finding(hooks.key.span, "`hooks` takes a mapping from events such as `PreToolUse`")
    is_entry = file.format is not None and file.format.role == "marketplace"
    for events in event_maps(file):
        for event in events.entries:
            is_grave = is_entry or (file.kind == "manifest" and event.name in GUARDING_EVENTS)
            for finding in _event(file, events, event):
                is_error = is_grave and finding.severity is None
                yield finding._replace(severity="error") if is_error else finding


def _event(file: CheckedFile, events: Mapping, event: Entry) -> Iterator[Finding]:
    if event.name not in EVENTS:
        yield from _unknown_event(file, event)
        return
    for value in shaped(event.value, HOOKS.keys[event.name], event.key, (events,)):
        yield from shape_faults(value, file.document.text)
        for entry, meant in unknown_keys(value):
            if meant:
                message = f"{shown(entry.name)} is passed over; did you mean `{meant}`?"
                yield Finding(entry.key.span, message, (respelt(entry.key, meant),), "warning")
        if isinstance(value.shape, ToolMatcher) and isinstance(value.node, Scalar):
            yield from _misspelt_tools(file, value.node)


def _unknown_event(file: CheckedFile, event: Entry) -> Iterator[Finding]:
    span, name = event.key.span, shown(event.name)
    if event.name == "hooks":
        yield Finding(span, "The events stand right here, without a second `hooks`")
    elif meant := meant_word(event.name, EVENTS):
        message = f"{name} is not a hook event, so its hooks never run; did you mean `{meant}`?"
        yield Finding(span, message, (respelt(event.key, meant),))
    elif not _is_shared(file):
        message = f"{name} is not a known hook event, so its hooks never run unless it is new"
        yield Finding(span, message, severity="warning")


def _misspelt_tools(file: CheckedFile, matcher: Scalar) -> Iterator[Finding]:
    if not _LIST_OF_NAMES.fullmatch(matcher.value):
        return
    names = re.findall(r"[\w-]++", matcher.value)
    for name in dict.fromkeys(names):
        meant = tool_meant(name)
        # Other hosts spell their tools in lower case, and `Bash|bash` serves both.
        if not meant or meant in names or (name.islower() and _is_shared(file)):
            continue
        written = re.compile(rf"\b{name}\b").search(file.document.text, *matcher.span)
        span = Span(*written.span()) if written else matcher.span
        fixes = (Fix(f"Change to `{meant}`", (Edit(span, meant),)),) if written else ()
        message = f"{shown(name)} matches no known tool; did you mean `{meant}`?"
        yield Finding(span, message, fixes, "warning")


def _is_shared(file: CheckedFile) -> bool:
    """Whether another host may read these hooks, for events and tools of its own."""
    return file.kind == "manifest" and any(
        plugin.root == file.root and not plugin.is_claudes for plugin in file.plugins
    )


RULE = Rule(
    id="hooks-invalid",
    severity="warning",
    doc="""`hooks` does not have the shape that Claude Code reads.

It maps each event to a list of items. An item has an optional `matcher`, and `hooks`: a list of
handlers, each with a `type` and what that type needs. The shape and the events come from the Claude
Agent SDK's types and `claude plugin validate` 2.1.358. In a manifest, a fault under `PreToolUse` or
`PermissionRequest` is an error, as none of the file's hooks then apply. An event or a type that may
be newer than skills-ls is a warning, and so is a misspelt tool in a `matcher`.""",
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
    fix="Corrects a misspelt event, key, type or tool",
    reads=(*PROMPTS, "manifest"),
)
