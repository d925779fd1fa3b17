"""The prompt section that lists the skills, cut to a budget. Equal skills give equal bytes."""

import json
from bisect import bisect_left
from collections.abc import Callable, Container, Sequence
from typing import Literal, NamedTuple, get_args

from skills_ls.index.placement import Scope
from skills_ls.index.snapshot import Skill, Snapshot
from skills_ls.index.summary import fingerprint
from skills_ls.text.escape import printable, xml_text
from skills_ls.text.words import count, shorten

Format = Literal["xml", "markdown", "json", "compact"]
Via = Literal["tool", "file"]

SHORTEST_DESCRIPTION = 60
_BEST_MATCHES = 5

_PURPOSE = "These skills hold instructions for particular tasks."
INSTRUCTIONS: dict[Via, str] = {
    "tool": f"{_PURPOSE}\n"
    "When a task matches a skill's description, call the activate_skill tool with its name "
    "before you start.",
    "file": f"{_PURPOSE}\n"
    "When a task matches a skill's description, read the file at its location before you start.\n"
    "Resolve its relative paths from the folder that holds that file.",
}


class Wording(NamedTuple):
    form: Format = "xml"
    via: Via = "tool"
    opening: str = INSTRUCTIONS["tool"]
    remedy: str = ""
    """A sentence on how to reach the skills that are left out."""


class CatalogEntry(NamedTuple):
    name: str
    description: str
    location: str
    is_mode: bool = False


class Catalog(NamedTuple):
    text: str | None
    entries: tuple[CatalogEntry, ...] = ()
    shortened: tuple[str, ...] = ()
    omitted: tuple[str, ...] = ()


def build_catalog(
    snapshot: Snapshot,
    wording: Wording,
    budget: int,
    unlisted: Container[str] = (),
    matches: Sequence[str] = (),
) -> Catalog:
    """To fit: drop locations if the tool is used, shorten descriptions, then leave skills out.

    `matches` are the names that suit a query, best first. They are the last to be cut.
    """
    skills = [skill for skill in offered(snapshot) if skill.name not in unlisted]
    entries = [entry_of(skill) for skill in skills]
    located = wording.via == "file" or wording.form != "compact"
    whole: set[str] = set()

    def capped(entry: CatalogEntry, cap: int | None) -> CatalogEntry:
        if cap is None or entry.name in whole:
            return entry
        return entry._replace(description=shorten(entry.description, cap))

    def render(chosen: Sequence[CatalogEntry], cap: int | None = None) -> str:
        opening = wording.opening
        if left_out := len(entries) - len(chosen):
            notice = f"For lack of room, this list leaves out {count(left_out, 'more skill')}."
            opening += f"\n{notice} {wording.remedy}".rstrip()
        listed = render_entries([capped(entry, cap) for entry in chosen], wording.form, located)
        return f"{opening}\n\n{listed}"

    def fits(chosen: Sequence[CatalogEntry], cap: int | None = None) -> bool:
        if not budget:
            return True
        least = sum(len(entry.name) + len(entry.description[:cap]) // 2 for entry in chosen)
        return least <= budget and len(render(chosen, cap)) <= budget  # rendering is the slow part

    kept, cap = entries, None
    if not fits(kept):
        located = wording.via == "file"
        candidates = _by_priority(skills, matches)
        best = candidates[: min(len(matches), _BEST_MATCHES)]
        whole = {entry.name for entry in best[: _most(len(best), lambda n: fits(best[:n]))]}
        if not fits(kept, SHORTEST_DESCRIPTION):
            room = _most(len(candidates), lambda n: fits(candidates[:n], SHORTEST_DESCRIPTION))
            chosen = set(candidates[:room])
            kept = [entry for entry in entries if entry in chosen]
        longest = max((len(entry.description) for entry in kept), default=0)
        spare = _most(longest, lambda extra: fits(kept, SHORTEST_DESCRIPTION + extra))
        cap = SHORTEST_DESCRIPTION + spare
    listed = {entry.name for entry in kept}
    return Catalog(
        render(kept, cap) if kept else None,
        tuple(capped(entry, cap) for entry in kept),
        tuple(entry.name for entry in kept if capped(entry, cap) != entry),
        tuple(entry.name for entry in entries if entry.name not in listed),
    )


def render_entries(entries: Sequence[CatalogEntry], form: Format, located: bool) -> str:
    """Modes first, in a section of their own."""
    layout = _LAYOUTS[form]
    modes = [layout.line(entry, located) for entry in entries if entry.is_mode]
    others = [layout.line(entry, located) for entry in entries if not entry.is_mode]
    if form == "json":  # one array, in which modes are marked
        return layout.plain.format(",\n".join(modes + others))
    if not modes:
        return layout.plain.format("\n".join(others))
    sections = [(layout.modes, modes), (layout.after_modes, others)]
    return "\n".join(frame.format("\n".join(lines)) for frame, lines in sections if lines)


def offered(snapshot: Snapshot) -> list[Skill]:
    """The skills that the model may invoke, in the catalog's order."""
    active = (skill for skill in snapshot.skills if skill.status == "active")
    invocable = (skill for skill in active if skill.summary.model_invocable)
    return sorted(invocable, key=lambda skill: (not skill.summary.mode, skill.name))


def entry_of(skill: Skill) -> CatalogEntry:
    return CatalogEntry(
        skill.name, skill.summary.pitch, skill.placement.location, skill.summary.mode
    )


def entry_text(entry: CatalogEntry) -> str:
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


def _by_priority(skills: Sequence[Skill], matches: Sequence[str]) -> list[CatalogEntry]:
    """Matches by their rank, then the rest by their scope."""
    ranks, scopes = {name: rank for rank, name in enumerate(matches)}, get_args(Scope)

    def priority(skill: Skill) -> tuple[int, int]:
        return ranks.get(skill.name, len(ranks)), scopes.index(skill.placement.root.scope)

    return [entry_of(skill) for skill in sorted(skills, key=priority)]


def _xml(entry: CatalogEntry, located: bool) -> str:
    location = f"<location>{xml_text(entry.location)}</location>\n" if located else ""
    return (
        f"<skill>\n<name>{xml_text(entry.name)}</name>\n"
        f"<description>{xml_text(entry.description)}</description>\n{location}</skill>"
    )


def _markdown(entry: CatalogEntry, located: bool) -> str:
    location = f" (file: {entry.location})" if located else ""
    return _without_tags(f"- {entry.name}: {entry.description}{location}")


def _json(entry: CatalogEntry, located: bool) -> str:
    fields: dict[str, object] = {
        "name": printable(entry.name),
        "description": printable(entry.description),
    }
    if located:
        fields["location"] = printable(entry.location)
    if entry.is_mode:
        fields["mode"] = True
    written = json.dumps(fields, ensure_ascii=False)
    return written.replace("<", "\\u003c").replace(">", "\\u003e")


def _compact(entry: CatalogEntry, located: bool) -> str:
    location = f" (file: {entry.location})" if located else ""
    name = json.dumps(entry.name, ensure_ascii=False)
    return _without_tags(f"{name}: {entry.description}{location}")


def _without_tags(line: str) -> str:
    """Hosts put even plain lines inside their own markup."""
    return printable(line).replace("<", "&lt;").replace(">", "&gt;")


class _Layout(NamedTuple):
    line: Callable[[CatalogEntry, bool], str]
    plain: str = "{}"
    modes: str = "Modes, which change how you work from then on:\n{}"
    after_modes: str = "Other skills:\n{}"


_XML_LIST = "<available_skills>\n{}\n</available_skills>"
_LAYOUTS: dict[Format, _Layout] = {
    "xml": _Layout(_xml, _XML_LIST, "<mode_skills>\n{}\n</mode_skills>", _XML_LIST),
    "markdown": _Layout(_markdown),
    "json": _Layout(_json, "[\n{}\n]"),
    "compact": _Layout(_compact),
}
