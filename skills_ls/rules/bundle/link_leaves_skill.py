import os
import posixpath
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator

from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.body.fences import pair_fences
from skills_ls.rules.body.repeats import also_at
from skills_ls.rules.bundle.paths import redirect, shown_path
from skills_ls.rules.examples import as_file, pdf_skill, with_body
from skills_ls.rules.rule import Finding, Rule
from skills_ls.spec.limits import SKILL_FILE
from skills_ls.syntax.body import Link
from skills_ls.syntax.references import PathReference
from skills_ls.text.edits import Edit, Fix
from skills_ls.text.paths import is_within, lineage
from skills_ls.text.words import composed


def check(skill: CheckedSkill) -> Iterator[Finding]:
    yield from _written_outside(skill)
    yield from _linked_outside(skill)


def _linked_outside(skill: CheckedSkill) -> Iterator[Finding]:
    # Where `SKILL.md` is a link too, an installer has linked every file.
    if not skill.bundle.leaving or skill.placement.linked_file:
        return
    unreported = set(map(composed, skill.bundle.leaving))
    for found in skill.own_references:
        if link := next((step for step in lineage(found.path) if step in unreported), None):
            unreported.remove(link)
            message = f"{shown_path(link)} is a symbolic link out of the skill's folder"
            yield Finding(found.span, f"{message}, so skills-ls does not serve it")


def _written_outside(skill: CheckedSkill) -> Iterator[Finding]:
    if "../" not in skill.document.text:
        return
    pairing = pair_fences(skill.document)
    mentions = defaultdict[str, list[PathReference]](list)
    for found in skill.own_references:
        is_link = found.is_link and not pairing.holds(found.span.start)
        if (is_link or found.is_prefixed) and found.path.partition("/")[0] == "..":
            mentions[found.path].append(found)
    directory, package = skill.bundle.directory, _package(skill)
    own_projects = skill.resolver.projects if skill.home_project else ()
    for path, references in mentions.items():
        target = os.path.normpath(os.path.join(directory, path))
        if any(folder and is_within(target, folder) for folder in (package, *own_projects)):
            continue
        spans = [found.span for found in references]
        message = "leaves the skill's folder, and only that is copied on installation"
        fixes = tuple(fixes_for_dead_link(skill, references))
        related = also_at(skill.document, spans)
        yield Finding(spans[0], f"{shown_path(path)} {message}", fixes, related=related)


def _package(skill: CheckedSkill) -> str | None:
    """The plugin or the enclosing skill, which is installed whole."""
    placement = skill.placement
    if placement.root.plugin_root or not placement.inside_skill:
        return placement.root.plugin_root
    parents = lineage(os.path.dirname(placement.directory))
    skills = [
        folder for folder in parents if skill.lookups.skill_at(os.path.join(folder, SKILL_FILE))
    ]
    return skills[-1] if skills else None


def fixes_for_dead_link(skill: CheckedSkill, references: list[PathReference]) -> Iterator[Fix]:
    text, path = skill.document.text, references[0].path
    folder, name = posixpath.split(path)
    starts = [found.span.start for found in references]
    if own := _own_copy(skill, path):
        if changes := redirect(skill.document, references, own):
            yield Fix(f"Change to {shown_path(own)}", changes)
    elif skill.resolver.find("skill", path):
        return  # it works where it is, and no fix takes a working link away
    elif name == SKILL_FILE and (other := posixpath.basename(folder)) != "..":
        links = [_link_at(skill, found) for found in references if found.is_link]
        labels = [text[link.span.start : link.target_span.start] for link in links]
        is_inline = all(label.endswith("](") and label.count("](") == 1 for label in labels)
        if is_inline and [link.target_span.start for link in links] == starts:
            edits = (
                Edit(link.span, _named(text, link, label.lstrip("!")[1:-2], other=other))
                for link, label in zip(links, labels, strict=True)
            )
            yield Fix(f"Name the {shown_path(other)} skill instead of linking to it", tuple(edits))


def _own_copy(skill: CheckedSkill, path: str) -> str | None:
    """The bundled file that `path` means, if it has `..` too many or comes back in."""
    inner = path.rpartition("../")[2]
    reentered = f"/{inner}".partition(f"/{skill.placement.folder_name}/")[2]
    return skill.bundle.find(reentered or inner)


def _link_at(skill: CheckedSkill, reference: PathReference) -> Link:
    links = skill.document.body.links
    return links[bisect_right(links, reference.span.start, key=lambda link: link.span.start) - 1]


def _named(text: str, link: Link, label: str, *, other: str) -> str:
    """What stands in for a link to the `other` skill. A label that is the dead path goes too."""
    path = r"[`*]*(?:[\w.-]+/)*SKILL\.md(?:#[\w-]*)?[`*]*"
    is_called_skill = text.startswith(" skill", link.span.end)
    if label.strip("`") == other or (re.fullmatch(path, label) and is_called_skill):
        return f"`{other}`"
    if re.fullmatch(path, label) or re.fullmatch(rf"`?\.\./{re.escape(other)}/?`?", label):
        has_article = text.endswith(("the ", "The "), 0, link.span.start)
        return f"`{other}` skill" if has_article else f"the `{other}` skill"
    if "../" in label:
        return re.sub(r"`?\.\./[\w./#-]*`?", lambda _: f"the `{other}` skill", label)
    return f"{label} (the `{other}` skill)"


RULE = Rule(
    id="link-leaves-skill",
    severity="info",
    doc="""\
A link, in Markdown or on disk, points outside the skill's folder.

It works in the repository and is dead once the skill is installed by itself
([report](https://github.com/coreyhaines31/marketingskills/issues/524)). Whether the file exists is
not checked. A link within an installed plugin, or within a skill that encloses this one, is fine.
So is a link into the project from one of its own skills, in a root such as `.claude/skills`:
`project-path-dead` checks those.
""",
    check=check,
    bad=as_file(
        "skills/pdf/SKILL.md", pdf_skill() + "Follow [the guide](../../shared/style.md).\n"
    ),
    good=with_body("Follow [the style guide](references/style.md).", "references/style.md"),
    fix="Points to the bundled copy, or names the other skill in place of a dead link to it",
)
