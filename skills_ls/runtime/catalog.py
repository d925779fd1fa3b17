"""The prompt section that lists the skills, cut to a budget. Equal skills give equal bytes."""

import json
from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, get_args

from skills_ls.index.placement import Scope
from skills_ls.index.snapshot import Skill, Snapshot
from skills_ls.index.summary import fingerprint
from skills_ls.text.escape import printable, xml_text
from skills_ls.text.words import shorten

Format = Literal["xml", "markdown", "json", "compact"]
Via = Literal["tool", "file"]

SHORTEST_DESCRIPTION = 60

_PURPOSE = "These skills hold instructions for particular tasks."
INSTRUCTIONS: dict[Via, str] = {
    "tool": f"{_PURPOSE}\n"
    "When a task matches a skill's description, call the activate_skill tool with its name "
    "before you start.",
    "file": f"{_PURPOSE}\n"
    "When a task matches a skill's description, read the file at its location before you start.\n"
    "Resolve its relative paths from the folder that holds that file.",
}


class Entry(NamedTuple):
    name: str
    description: str
    location: str


class Catalog(NamedTuple):
    text: str | None
    entries: tuple[Entry, ...] = ()
    shortened: tuple[str, ...] = ()
    omitted: tuple[str, ...] = ()


def build_catalog(snapshot: Snapshot, form: Format, via: Via, budget: int, opening: str) -> Catalog:
    """To fit: drop locations if the tool is used, shorten descriptions, then leave skills out."""
    skills = offered(snapshot)
    entries = [entry_of(skill) for skill in skills]
    layout = _LAYOUTS[form]
    located = via == "file" or form != "compact"

    def render(chosen: Sequence[Entry], cap: int | None = None) -> str:
        lines = (layout.line(_capped(entry, cap), located) for entry in chosen)
        return f"{opening}\n\n{layout.before}{layout.between.join(lines)}{layout.after}"

    def fits(chosen: Sequence[Entry], cap: int | None = None) -> bool:
        if not budget:
            return True
        least = sum(len(entry.name) + len(entry.description[:cap]) // 2 for entry in chosen)
        return least <= budget and len(render(chosen, cap)) <= budget  # rendering is the slow part

    kept, cap = entries, None
    if not fits(kept):
        located = via == "file"
        if not fits(kept, SHORTEST_DESCRIPTION):
            scopes = get_args(Scope)
            ranked = sorted(skills, key=lambda skill: scopes.index(skill.placement.root.scope))
            candidates = [entry_of(skill) for skill in ranked]
            room = _most(len(candidates), lambda n: fits(candidates[:n], SHORTEST_DESCRIPTION))
            chosen = set(candidates[:room])
            kept = [entry for entry in entries if entry in chosen]
        longest = max((len(entry.description) for entry in kept), default=0)
        spare = _most(longest, lambda extra: fits(kept, SHORTEST_DESCRIPTION + extra))
        cap = SHORTEST_DESCRIPTION + spare
    listed = {entry.name for entry in kept}
    return Catalog(
        render(kept, cap) if kept else None,
        tuple(_capped(entry, cap) for entry in kept),
        tuple(entry.name for entry in kept if cap and len(entry.description) > cap),
        tuple(entry.name for entry in entries if entry.name not in listed),
    )


def offered(snapshot: Snapshot) -> list[Skill]:
    """The skills that the model may invoke, in the catalog's order."""
    active = (skill for skill in snapshot.skills if skill.status == "active")
    invocable = (skill for skill in active if skill.summary.model_invocable)
    return sorted(invocable, key=lambda skill: (not skill.summary.mode, skill.name))


def entry_of(skill: Skill) -> Entry:
    return Entry(skill.name, skill.summary.pitch, skill.placement.location)


def entry_text(entry: Entry) -> str:
    """What one skill adds to the default catalog."""
    return _xml(entry, True) + "\n"


def revision(snapshot: Snapshot) -> str:
    """A hash of all that the catalog is made from."""
    content = [(*entry_of(skill), skill.placement.root.scope) for skill in offered(snapshot)]
    budget = snapshot.plan.settings.catalog_budget
    return fingerprint(json.dumps([content, budget]).encode())[:16]


def _most(limit: int, fits: Callable[[int], bool]) -> int:
    """The greatest number up to `limit` that fits, or 0."""
    reach = 1
    while reach < limit and fits(reach):  # near the answer first, as large trials are slow
        reach *= 2
    return bisect_left(range(1, min(reach, limit) + 1), True, key=lambda number: not fits(number))


def _capped(entry: Entry, cap: int | None) -> Entry:
    return entry if cap is None else entry._replace(description=shorten(entry.description, cap))


def _xml(entry: Entry, located: bool) -> str:
    location = f"<location>{xml_text(entry.location)}</location>\n" if located else ""
    return (
        f"<skill>\n<name>{xml_text(entry.name)}</name>\n"
        f"<description>{xml_text(entry.description)}</description>\n{location}</skill>"
    )


def _markdown(entry: Entry, located: bool) -> str:
    location = f" (file: {entry.location})" if located else ""
    return _without_tags(f"- {entry.name}: {entry.description}{location}")


def _json(entry: Entry, located: bool) -> str:
    fields = zip(Entry._fields[: None if located else -1], map(printable, entry), strict=False)
    written = json.dumps(dict(fields), ensure_ascii=False)
    return written.replace("<", "\\u003c").replace(">", "\\u003e")


def _compact(entry: Entry, located: bool) -> str:
    location = f" (file: {entry.location})" if located else ""
    name = json.dumps(entry.name, ensure_ascii=False)
    return _without_tags(f"{name}: {entry.description}{location}")


def _without_tags(line: str) -> str:
    """Hosts put even plain lines inside their own markup."""
    return printable(line).replace("<", "&lt;").replace(">", "&gt;")


class _Layout(NamedTuple):
    line: Callable[[Entry, bool], str]
    before: str = ""
    between: str = "\n"
    after: str = ""


_LAYOUTS: dict[Format, _Layout] = {
    "xml": _Layout(_xml, "<available_skills>\n", "\n", "\n</available_skills>"),
    "markdown": _Layout(_markdown),
    "json": _Layout(_json, "[\n", ",\n", "\n]"),
    "compact": _Layout(_compact),
}
