"""The prompt section that lists the skills, cut to a budget. Equal skills give equal bytes."""

import json
from collections.abc import Callable, Container, Sequence
from typing import Literal, NamedTuple, get_args

from skills_ls.config.settings import matches_any
from skills_ls.index.placement import Scope
from skills_ls.index.snapshot import Skill, Snapshot
from skills_ls.index.summary import fingerprint
from skills_ls.runtime.budget import NAME_ONLY, SHORTEST, WHOLE, Group, Lengths, share_out
from skills_ls.text.escape import printable, xml_text
from skills_ls.text.words import count, shorten

Format = Literal["xml", "markdown", "json", "compact"]
Via = Literal["tool", "file"]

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

    @property
    def needs_search(self) -> bool:
        """Whether it leaves the model unable to tell what some skill is for."""
        return bool(self.omitted) or not all(entry.description for entry in self.entries)


def build_catalog(
    snapshot: Snapshot,
    wording: Wording,
    budget: int,
    unlisted: Container[str] = (),
    matches: Sequence[str] = (),
) -> Catalog:
    """To fit: drop locations if the tool is used, then cut descriptions, then leave skills out.

    `matches` are the names that suit a query, best first. They are the last to be cut.
    """
    skills = [skill for skill in offered(snapshot) if skill.name not in unlisted]
    entries = {skill.name: entry_of(skill) for skill in skills}
    located = wording.via == "file" or wording.form != "compact"

    def listed(lengths: Lengths) -> list[CatalogEntry]:
        return [_cut(entry, lengths[name]) for name, entry in entries.items() if name in lengths]

    def fits(lengths: Lengths) -> bool:
        if not budget:
            return True
        # Rendering is the slow part, and a shortened description keeps half of its length.
        least = sum(
            len(name) + min(length, len(entries[name].description)) // 2
            for name, length in lengths.items()
        )
        if least > budget:
            return False
        return len(_text(wording, listed(lengths), len(entries), located)) <= budget

    lengths: Lengths = dict.fromkeys(entries, WHOLE)
    if not fits(lengths):
        located = wording.via == "file"
    if not fits(lengths):
        groups = _groups(skills, snapshot.plan.settings.pinned, matches)
        longest = max((len(entry.description) for entry in entries.values()), default=0)
        lengths = share_out(groups, matches, longest, fits)
    kept = listed(lengths)
    return Catalog(
        _text(wording, kept, len(entries), located) if entries and fits(lengths) else None,
        tuple(kept),
        tuple(entry.name for entry in kept if entry != entries[entry.name]),
        tuple(name for name in entries if name not in lengths),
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


def revision(snapshot: Snapshot, catalog: Catalog) -> str:
    """A hash of what this catalog lists, and of all that any other is made from."""
    settings = snapshot.plan.settings
    sources = [(*entry_of(s), s.placement.root.scope, s.summary.paths) for s in offered(snapshot)]
    content = [catalog.entries, sources, settings.catalog_budget, settings.pinned]
    return fingerprint(json.dumps(content).encode())[:16]


def _groups(skills: Sequence[Skill], pinned: Sequence[str], matches: Sequence[str]) -> list[Group]:
    every_length = (WHOLE, SHORTEST, NAME_ONLY)
    groups = [Group([name], every_length) for name in matches[:_BEST_MATCHES]]
    groups.append(Group([s.name for s in skills if matches_any(s.name, pinned)], every_length))
    for scope in get_args(Scope):
        names = [skill.name for skill in skills if skill.placement.root.scope == scope]
        groups.append(Group(names, (SHORTEST, NAME_ONLY) if scope == "project" else (NAME_ONLY,)))
    return [group for group in groups if group.names]


def _cut(entry: CatalogEntry, length: int) -> CatalogEntry:
    return entry._replace(description=shorten(entry.description, length) if length else "")


def _text(wording: Wording, listed: Sequence[CatalogEntry], total: int, located: bool) -> str:
    notices = []
    if not listed:
        notices.append(f"There is no room here to list the {count(total, 'skill')}.")
    elif left_out := total - len(listed):
        notices.append(f"For lack of room, this list leaves out {count(left_out, 'more skill')}.")
    if any(not entry.description for entry in listed):
        notices.append("Some skills are listed by name alone.")
    if notices:
        notices.append(wording.remedy)
    opening = f"{wording.opening}\n{' '.join(notices)}".rstrip()
    return f"{opening}\n\n{render_entries(listed, wording.form, located)}" if listed else opening


def _xml(entry: CatalogEntry, located: bool) -> str:
    location = f"<location>{xml_text(entry.location)}</location>\n" if located else ""
    if not entry.description:
        return f"<skill><name>{xml_text(entry.name)}</name>{location.rstrip()}</skill>"
    return (
        f"<skill>\n<name>{xml_text(entry.name)}</name>\n"
        f"<description>{xml_text(entry.description)}</description>\n{location}</skill>"
    )


def _markdown(entry: CatalogEntry, located: bool) -> str:
    return _line(f"- {entry.name}", entry, located)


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
    return _line(json.dumps(entry.name, ensure_ascii=False), entry, located)


def _line(name: str, entry: CatalogEntry, located: bool) -> str:
    """Without tags, as hosts put even plain lines inside their own markup."""
    line = f"{name}: {entry.description}" if entry.description else name
    if located:
        line += f" (file: {entry.location})"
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
