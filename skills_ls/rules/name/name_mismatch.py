import os
import re
from collections.abc import Iterator

from skills_ls.assistants import PROFILES, Cause
from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.entries import shown, text_field, value_span
from skills_ls.rules.name.fixes import folder_move, name_fix
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.rules.targets import blaming, by_target, effects, sentence, who
from skills_ls.spec.names import is_valid_name, normal, slug
from skills_ls.text.edits import Fix
from skills_ls.text.paths import is_within, lineage


def check(skill: CheckedSkill) -> Iterator[Finding]:
    if not (field := text_field(skill, "name")):
        return
    entry, name = field
    folder = skill.placement.folder_name
    if name == folder or normal(name) == normal(folder) or _is_repository(skill):
        return
    # `PDF Forms` in `pdf-forms` has one fault, which is that it is not valid.
    if not is_valid_name(name) and slug(name).replace("-", "") == slug(folder).replace("-", ""):
        return
    can_change = is_valid_name(folder) and not (is_valid_name(name) and _is_published(skill, name))
    fixes = [name_fix(skill, entry, normal(folder))] if can_change else []
    if is_valid_name(name) and (move := folder_move(skill, name)):
        fixes.append(Fix(f"Rename the folder to `{name}`", files=(move,)))
    span, blame = value_span(skill.document.text, entry), blaming(Cause.NAME_UNLIKE_FOLDER)
    cause = f"the name {shown(name, 70)} is not the folder's, {shown(folder, 70)}"
    if any(effect.reason.effect == "dropped" for effect in effects(skill, blame)):
        yield by_target(skill, Finding(span, cause, tuple(fixes)), blame)
    else:
        names = [profile.in_sentence for profile in PROFILES.values() if profile.lists_by_folder]
        meant = (profile for profile in skill.targets if not skill.is_guest(profile))
        is_harmless = skill.is_for_its_plugin_alone and not any(p.lists_by_folder for p in meant)
        outcome = f"{who(names, 'lists', 'list')} this skill by its folder, and others by its name"
        yield Finding(
            span, sentence(f"{outcome}: {cause}"), tuple(fixes), "info" if is_harmless else None
        )


def _is_published(skill: CheckedSkill, name: str) -> bool:
    """Whether a README above the skill tells people to install or call it by this name."""
    directory = skill.placement.directory
    top = skill.lookups.workspace_folder(directory) or directory
    use = re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])")
    folders = (folder for folder in lineage(directory) if is_within(folder, top))
    readmes = (skill.lookups.text(os.path.join(folder, "README.md")) for folder in folders)
    return any(use.search(text) for text in readmes if text and name in text)


def _is_repository(skill: CheckedSkill) -> bool:
    """A checkout's name is an accident, and the installer names its copy after `name`."""
    is_library = skill.placement.root.scope == "library" and not skill.settings.targets
    return is_library and skill.bundle.find(".git") is not None


RULE = Rule(
    id="name-mismatch",
    severity="warning",
    doc="""`name` is not the name of the skill's folder.

The specification requires the two to be equal. Copilot (VS Code 1.148.0) goes by the folder, while
Codex 0.177.3, Gemini CLI 0.72.0 and OpenCode 1.19.5 go by `name`, so one skill is invoked in two
ways. They are compared after NFKC normalisation, as macOS stores Korean file names decomposed.""",
    check=check,
    bad=Example("---\nname: acme-pdf\ndescription: Fills in PDF forms.\n---\nRead the form.\n"),
    good=Example("---\nname: pdf\ndescription: Fills in PDF forms.\n---\nRead the form.\n"),
    by_target=True,
    fix="Changes the name, unless a README uses it, or renames the folder",
)
