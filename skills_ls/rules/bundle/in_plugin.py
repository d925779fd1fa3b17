"""The finding on a path that was written from the plugin's root, as if that were the skill's."""

from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.body.repeats import also_at
from skills_ls.rules.bundle.paths import redirect, shown_path
from skills_ls.rules.rule import Finding
from skills_ls.syntax.references import PathReference, variable_before
from skills_ls.text.edits import Edit, Fix
from skills_ls.text.paths import relative

PLUGIN_ROOT = "${CLAUDE_PLUGIN_ROOT}"


def in_plugin(skill: CheckedSkill, references: list[PathReference]) -> Finding | None:
    """None unless the plugin has the file. No fix creates it, since that would double it."""
    document, path = skill.document, references[0].path
    if not (target := skill.resolver.find("plugin", path)):
        return None
    is_expanded = any(PLUGIN_ROOT in (profile.expands or ()) for profile in skill.publications)
    from_skill = relative(target.path, skill.bundle.directory)
    mended = f"{PLUGIN_ROOT}/{path}" if is_expanded else from_skill
    links = [found for found in references if found.is_link]
    others = [found for found in references if not found.is_link]
    if is_expanded:
        edits = [_from_plugin_root(document.text, found) for found in others]
    else:
        edits = list(redirect(document, others, from_skill))
    edits += redirect(document, links, from_skill)
    title = f"Change to {shown_path(mended if others else from_skill)}"
    return Finding(
        references[0].span,
        f"{shown_path(path)} is not in the skill's folder, but in the plugin's",
        (Fix(title, tuple(sorted(edits))),) if edits else (),
        related=also_at(document, [found.span for found in references]),
    )


def _from_plugin_root(text: str, reference: PathReference) -> Edit:
    if variable := variable_before(text, reference.span):
        return Edit(variable, PLUGIN_ROOT)
    return Edit(reference.span, f"{PLUGIN_ROOT}/{reference.path}")
