"""Trigger tests: requests that should, or should not, make a model load a skill."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from skills_ls.syntax.json_slips import slip_behind
from skills_ls.syntax.json_tree import JsonError
from skills_ls.text.edits import Span

STARTER_FILE = "evals/trigger-evals.json"

_GROUPS = {"should_trigger": True, "should_not_trigger": False, "near_neighbor": False}
_USUAL_PATH = r"(?i)(?:evals?/[^/]*|(?:tests?/)?[^/]*(?:eval|trigger|queries)[^/]*)\.json"
_MOST_CASES = 2000


class Case(NamedTuple):
    query: str
    should_trigger: bool
    span: Span


class Fault(NamedTuple):
    span: Span
    message: str


class TriggerTests(NamedTuple):
    cases: list[Case]
    faults: list[Fault]


def is_named_as_tests(path: str) -> bool:
    """By its path from the skill's folder. Fixtures may be broken on purpose."""
    return bool(re.fullmatch(_USUAL_PATH, path))


def read_trigger_tests(path: str, text: str) -> TriggerTests | None:
    """None for a file of another shape. No source fixes a name for these files."""
    is_meant = bool(re.search(r"(?i)trigger[-_]evals?\.json$", path))
    if not (is_meant or '"should_trigger"' in text or path.endswith("evals/evals.json")):
        return None
    try:
        value = json.loads(re.sub(r"\A\ufeff", " ", text))
    except (ValueError, RecursionError) as error:
        at, why = (error.pos, error.msg) if isinstance(error, json.JSONDecodeError) else (0, error)
        slip = slip_behind(JsonError(str(why), at), text)
        fault = Fault(slip.span, f"This is not JSON: {slip.message}")
        return TriggerTests([], [fault]) if is_named_as_tests(path) else None
    if (entries := _entries(value, is_meant)) is None:
        fault = Fault(Span(0, min(1, len(text))), "Expected a list of `{query, should_trigger}`")
        return TriggerTests([], [fault]) if is_meant else None
    found = list(_checked(entries, text))
    cases = [each for each in found if isinstance(each, Case)]
    return TriggerTests(cases, [each for each in found if isinstance(each, Fault)])


def starter(name: str) -> str:
    cases = [
        {"query": f"Help me with {name.replace('-', ' ')}.", "should_trigger": True},
        {"query": "What is the capital of Peru?", "should_trigger": False},
    ]
    return json.dumps(cases, ensure_ascii=False, indent=2) + "\n"


def _entries(value: Any, is_meant: bool) -> list[tuple[Any, Any]] | None:
    """Each request and what it expects, both unchecked."""
    match value:
        case list() if is_meant or any(map(_is_case, value)):
            return [(_query(each), _field(each, "should_trigger")) for each in value]
        case {"evals": list(evals)}:  # these grade a skill's output, so each should load it
            return [(_query(each), _field(each, "should_trigger", True)) for each in evals]
        case {"should_trigger": list()}:
            groups = (key for key in value if key in _GROUPS and isinstance(value[key], list))
            return [(_query(each), _GROUPS[key]) for key in groups for each in value[key]]
    return None


def _is_case(entry: Any) -> bool:
    return isinstance(entry, dict) and "should_trigger" in entry


def _field(entry: Any, key: str, default: object = None) -> Any:
    return entry.get(key, default) if isinstance(entry, dict) else default


def _query(entry: Any) -> Any:
    if isinstance(entry, str):
        return entry
    return _field(entry, "query") or _field(entry, "prompt") or _field(entry, "text")


def _checked(entries: list[tuple[Any, Any]], text: str) -> Iterator[Case | Fault]:
    span = Span(0, min(1, len(text)))
    if len(entries) > _MOST_CASES:
        yield Fault(span, f"There are more than {_MOST_CASES:,} cases")
        return
    expected: dict[str, bool] = {}
    for number, (query, should_trigger) in enumerate(entries, 1):
        if not isinstance(query, str) or not query.strip():
            brace = text.find("{", span.end)
            span = Span(brace, brace + 1) if brace >= 0 else span
            yield Fault(span, f"Case {number} has no `query` text")
            continue
        span = _span_of(query, text, span.end) or span
        if not isinstance(should_trigger, bool):
            yield Fault(
                span, f"Case {number} needs `should_trigger`: true or false, without quotes"
            )
        elif expected.setdefault(query, should_trigger) != should_trigger:
            yield Fault(span, f"Case {number} repeats a request, and expects the opposite")
        else:
            yield Case(query, should_trigger, span)


def _span_of(query: str, text: str, start: int) -> Span | None:
    for written in (json.dumps(query, ensure_ascii=False), json.dumps(query)):
        if (at := text.find(written, start)) >= 0:
            return Span(at, at + len(written))
    return None
