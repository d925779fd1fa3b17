import os
import posixpath
from collections.abc import Iterator

from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.entries import skill_span
from skills_ls.rules.examples import IN_PLUGIN, as_file, pdf_skill
from skills_ls.rules.rule import Finding, Related, Rule
from skills_ls.spec.file_names import is_in_sample_folder
from skills_ls.text.paths import is_within, relative


def check(skill: CheckedSkill) -> Iterator[Finding]:
    placement = skill.placement
    is_published = any(publication.is_own for publication in skill.publications.values())
    if is_published or not skill.plugins or placement.inside_skill:
        return
    if any(place.area != "elsewhere" for place in skill.places):
        return
    plugin = skill.plugins[0]
    path = relative(placement.directory, plugin.root)
    # Elsewhere in a plugin, a skill is as likely to be a source or a sample.
    is_in_usual_folder = path.startswith("skills/") and "/." not in path
    holder = os.path.dirname(plugin.manifest)
    is_beside_manifest = holder != plugin.root and is_within(placement.directory, holder)
    is_sample = is_in_sample_folder(posixpath.dirname(path) + "/")
    if is_sample or not (is_in_usual_folder or is_beside_manifest):
        return
    listers = [
        each for each in skill.plugins if each.root == plugin.root and "skills" in each.parts
    ]
    plugin = listers[0] if listers else plugin
    manifest = relative(plugin.manifest, plugin.manifest_root)
    if is_beside_manifest:
        cause = "a plugin's `skills/` belongs at its root, not beside the manifest"
    elif listers:
        cause = f"`{manifest}` does not list it"
    else:
        cause = f"it lies too deep in `skills/`, and `{manifest}` does not list it"
    # A group such as `deprecated/`, of which nothing is listed, is left out on purpose.
    group = os.path.dirname(placement.directory)
    listed = (each for lister in listers for each in lister.parts["skills"])
    is_set_aside = (
        listers and path.count("/") > 1 and not any(is_within(each, group) for each in listed)
    )
    yield Finding(
        skill_span(skill),
        f"Installing the plugin does not bring this skill: {cause}",
        severity="hint" if is_set_aside else None,
        related=(Related("The manifest", path=plugin.manifest),),
    )


RULE = Rule(
    id="skill-unpublished",
    severity="warning",
    doc="""A skill lies in a plugin's `skills/`, but no manifest reaches it.

Claude Code 2.1.358 reads only the folders directly in `skills/`, and those that a manifest lists. A
marketplace entry whose `source` is the root and that lists `skills` publishes only those. For other
hosts, a `skills` key replaces the usual folder. List the skill, or move it. A skill in a
group of which nothing is listed, such as `deprecated/`, is only a hint.""",
    check=check,
    bad=as_file("skills/forms/pdf/SKILL.md", pdf_skill(), IN_PLUGIN),
    good=as_file("skills/pdf/SKILL.md", pdf_skill(), IN_PLUGIN),
)
