"""Finds what points to a skill or a file: searches texts for its name, and parses only the hits."""

import os
from collections.abc import Iterator

from skills_ls.ide.files import Files, Location
from skills_ls.ide.navigation import name_span
from skills_ls.ide.pointers import owner_of, pointers
from skills_ls.ide.symbols import FieldKey, FieldValue, FileName, SkillName, symbol_at
from skills_ls.index.checked import CheckedSkill
from skills_ls.index.owning_plugin import plugin_of
from skills_ls.index.skill_names import SkillNames, own_name
from skills_ls.index.snapshot import Skill, Snapshot
from skills_ls.spec.file_names import INSTRUCTION_FILES, is_markdown
from skills_ls.syntax.document import parse
from skills_ls.text.edits import Span
from skills_ls.text.paths import is_within
from skills_ls.text.words import composed


def references(
    current: CheckedSkill, offset: int, files: Files, declaration: bool
) -> list[Location]:
    snapshot = current.snapshot
    symbol = symbol_at(current, offset, files)
    if isinstance(symbol, FileName):
        found = pointers(snapshot, files, symbol.path)
        return [Location(p.file, p.reference.span) for p in found if p.target.path == symbol.path]
    if (skill := skill_at(current, offset, files)) is None:
        return []
    directory, location = skill.placement.directory, skill.placement.location
    own = name_span(parse(files.text(location) or "")) if declaration else None
    links = [
        Location(pointer.file, pointer.reference.span)
        for pointer in pointers(snapshot, files, directory)
        if is_within(pointer.target.path, directory) and not is_within(pointer.file, directory)
    ]
    return [*([Location(location, own)] if own else []), *mentions(snapshot, files, skill), *links]


def skill_at(current: CheckedSkill, offset: int, files: Files) -> Skill | None:
    """The saved skill that the `name` or the mention at `offset` stands for."""
    match symbol_at(current, offset, files):
        case SkillName(_, skill):
            return skill
        case FieldKey(_, field) | FieldValue(_, field) if field.key == "name":
            return current.snapshot.at(current.identity)
    return None


def mentions(snapshot: Snapshot, files: Files, skill: Skill) -> Iterator[Location]:
    """Where other text names the skill, by its present name, the saved one or its folder's."""
    others = (files.saved_name(skill.identity), composed(skill.placement.folder_name))
    former = {name for name in others if name and not snapshot.named(name)}
    wanted = {skill.name, *former}
    project = snapshot.plan.folder_of(skill.identity)
    plugin = plugin_of(skill.identity, files)
    prefixes = plugin.names if plugin else ()
    former_spellings = former | {f"{prefix}:{name}" for prefix in prefixes for name in former}

    def is_name(name: str) -> bool:
        own = name.rpartition(":")[2]
        return own in wanted or bool(snapshot.named(own))

    lookups = files.lookups(snapshot)
    for path in files.searched_files():
        is_for_assistants = _is_for_assistants(snapshot, path)
        if not (is_for_assistants or plugin):
            continue
        text = files.text(path) or ""
        if not any(name in composed(text) for name in wanted):
            continue
        names = SkillNames(lookups, path, parse(text))
        for mention in names.mentions(Span(0, len(text)), is_name):
            # In a README, `/name` is as likely a route, but `plugin:name` is beyond doubt.
            is_credible = is_for_assistants or ":" in mention.name
            if not is_credible or mention.name.rpartition(":")[2] not in wanted:
                continue
            is_near = project in (None, snapshot.plan.folder_of(path))
            if names.skill(mention.name) is skill or (is_near and mention.name in former_spellings):
                yield Location(path, own_name(mention, text))


def _is_for_assistants(snapshot: Snapshot, path: str) -> bool:
    """Whether it is a skill's file, a command, an agent, a manifest or a project's instructions."""
    if not is_markdown(path) or os.path.basename(path) in INSTRUCTION_FILES:
        return True
    below_project = path.removeprefix(snapshot.plan.folder_of(path) or "")
    folders = below_project.split(os.sep)[:-1]
    is_prompt = not {"agents", "commands"}.isdisjoint(folders) and "docs" not in folders
    return is_prompt or bool(snapshot.at(path) or owner_of(snapshot, path))
