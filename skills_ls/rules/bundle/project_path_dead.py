import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator

from skills_ls.index.checked import CheckedFile, CheckedSkill
from skills_ls.index.history import Departure
from skills_ls.index.resolver import Target
from skills_ls.rules.body.fences import pair_fences
from skills_ls.rules.body.repeats import also_at
from skills_ls.rules.bundle.commands import argument_at, folder_entered
from skills_ls.rules.bundle.context import Context, context_of
from skills_ls.rules.bundle.expected import RUNTIME_DATA, is_stand_in
from skills_ls.rules.bundle.link_leaves_skill import fixes_for_dead_link
from skills_ls.rules.bundle.paths import redirect, shown_path, without_link_text
from skills_ls.rules.examples import with_body
from skills_ls.rules.rule import Finding, Rule
from skills_ls.spec.file_names import is_markdown
from skills_ls.spec.limits import HISTORY_COMMITS
from skills_ls.syntax.references import PathReference
from skills_ls.text.edits import Fix
from skills_ls.text.paths import is_within, lineage, relative

# Any project may have a `src/index.ts`. A longer path was taken from this one.
_STEPS_OF_A_COMMON_PATH = 2
_MOST_MENTIONS_READ = 20


def check(file: CheckedFile) -> Iterator[Finding]:
    if not file.home_project or not is_markdown(file.path) or file.is_sample:
        return
    by_path = defaultdict[tuple[str, object], list[PathReference]](list)
    for found in file.paths:
        # A name by itself, such as `README.md`, may lie in any folder.
        if found.path and ("/" in found.path or found.is_link or found.variable):
            by_path[found.path, found.origin or found.is_link].append(found)
    for uses in by_path.values():
        if not (targets := _missing_in_project(file, uses[0])):
            continue
        departures = ((target, file.lookups.departure(target.path)) for target in targets)
        target, departure = next((pair for pair in departures if pair[1]), (targets[0], None))
        first = uses[0]
        is_dead = _names_what_left(first, departure) if departure else _is_dead_link(file, first)
        if is_dead and (meant := _meant(file, uses)):
            yield _finding(file, meant, target, departure)


def _missing_in_project(file: CheckedFile, reference: PathReference) -> list[Target]:
    """The places in the project that it may mean. There are none if it leads anywhere."""
    resolver, targets = file.resolver, []
    for target in resolver.targets(reference):
        if target.state != "missing":
            return []
        targets.append(target)
    if reference.path.startswith("../") and _leads_somewhere_by_another_route(file, reference):
        return []
    return [
        target
        for target in targets
        if any(is_within(target.path, project) for project in resolver.projects)
        # What the skill's own folder lacks is for `file-not-found`.
        and (target.origin == "project" or not is_within(target.path, resolver.skill or file.path))
    ]


def _leads_somewhere_by_another_route(file: CheckedFile, reference: PathReference) -> bool:
    """A skill that is linked into a root may count its `..` from there."""
    routes = (os.path.dirname(placement.path) for placement in file.routes)
    from_skill = posixpath.join(posixpath.dirname(file.own_path), reference.path)
    return any(file.lookups.exists(os.path.normpath(f"{route}/{from_skill}")) for route in routes)


def _names_what_left(reference: PathReference, departure: Departure) -> bool:
    """With a `web/src/a.ts` there, a plain `src/a.ts` may be counted from `web`."""
    return reference.is_link or bool(reference.variable) or not departure.has_namesake


def _is_dead_link(file: CheckedFile, link: PathReference) -> bool:
    """One that climbs out to the project says by itself that its target should be there."""
    if not (link.is_link or link.is_prefixed) or not link.path.startswith("../"):
        return False
    # Where an installer has yet to make a folder, its link leads nowhere.
    path = os.path.normpath(os.path.join(os.path.dirname(file.resolver.file), link.path))
    nearest = next(filter(file.lookups.exists, lineage(path)))
    return file.lookups.is_folder(nearest) and not is_stand_in(link.path)


def _meant(file: CheckedFile, uses: list[PathReference]) -> list[PathReference]:
    """The mentions that expect the path to be there. None does if the text knows better."""
    document, meant = file.document, []
    if uses[0].path.endswith(RUNTIME_DATA):
        return []
    templates = pair_fences(document)
    for use in without_link_text(document, uses)[:_MOST_MENTIONS_READ]:
        start = use.span.start
        context = context_of(document, document.body.link_at(start) or use.span)
        argument = None if use.is_link else argument_at(document, start)
        if (argument and argument.is_written) or context.is_output:
            return []
        if not use.is_link and (context.tells_of_the_past or context.is_optional):
            return []
        is_elsewhere = argument and folder_entered(document, start)
        is_template = use.is_link and templates.holds(start)
        if not (is_elsewhere or is_template or _is_shown(use, context)):
            meant.append(use)
    return meant


def _is_shown(use: PathReference, context: Context) -> bool:
    if context.is_denied or context.is_printed or context.is_in_list_of_outputs:
        return True
    if re.match(r"/?(?:[{<]|\*(?!\*\W|\*$))|[-_][*{<]", context.after):  # it goes on as a glob
        return True
    is_example = context.is_example or context.is_in_list_of_examples or context.is_in_quotation
    return _is_common(use) and (is_example or context.is_sample_code)


def _is_common(use: PathReference) -> bool:
    return not use.is_link and use.path.count("/") < _STEPS_OF_A_COMMON_PATH


def _finding(
    file: CheckedFile, uses: list[PathReference], target: Target, departure: Departure | None
) -> Finding:
    document, shown = file.document, shown_path(uses[0].path)
    fixes: tuple[Fix, ...] = ()
    if departure and departure.moved_to and file.lookups.exists(departure.moved_to):
        mended = relative(departure.moved_to, target.base)
        message = f"{shown} was moved {departure.when}, and is now {shown_path(mended)}"
        if edits := redirect(document, uses, mended):
            fixes = (Fix(f"Change to {shown_path(mended)}", edits),)
    else:
        message = f"{shown} is not in the project"
        if departure:
            message = f"{shown} was removed from the project {departure.when}"
        if isinstance(file, CheckedSkill) and file.kind == "skill" and target.origin != "project":
            fixes = tuple(fixes_for_dead_link(file, uses))
    is_sure = not departure or any(_is_surely_stale(file, use, target, departure) for use in uses)
    related = also_at(document, [use.span for use in uses])
    return Finding(uses[0].span, message, fixes, None if is_sure else "info", related)


def _is_surely_stale(
    file: CheckedFile, use: PathReference, target: Target, departure: Departure
) -> bool:
    """Or else the author may know that it is gone, and expect it to come back or to be made."""
    if use.is_link:
        return True
    context = context_of(file.document, use.span)
    if context.is_sample_code or context.is_in_list_of_examples:
        return False
    # A tool's usual file, such as `.cursor/mcp.json`, may be meant of any project.
    is_a_tools = use.path.startswith(".") and _is_common(use)
    if context.follows_runner or (departure.moved_to and not is_a_tools):
        return True
    is_folder = "." not in posixpath.basename(use.path)
    if is_folder and use.path.startswith("."):  # such as a tool's, which it makes when it runs
        return False
    if context.is_pointed_to:
        return True
    is_general = is_a_tools or file.kind == "bundled"  # such a page may describe any project too
    return not is_general and file.lookups.was_named(target.path)


RULE = Rule(
    id="project-path-dead",
    severity="warning",
    doc=f"""\
A project's own skill, command or agent names a file or a folder that the project no longer has.

The model looks for it in vain, and then guesses. Most paths that do not exist are outputs or
examples, so there must be evidence: git once had the path, or a link climbs out to it with `../`.
git's record reaches back {HISTORY_COMMITS:,} commits, and includes what you have yet to commit.
Without git, and past the end of a shallow clone, only the links are reported.

It is a note where the author may have meant it: in sample code, and for a removed hidden folder.
Unless the text says to read or run it, a removed path is a note too in a bundled page, or if no
skill named it at the time. Left alone are a path that git ignores, a glob, a file that the text
says to create or says is gone, a name without a folder, and a path that another one ends with.

A project's own skills are those in a root such as `.claude/skills` or `.agents/skills`. Their
bundled Markdown is checked too.
""",
    check=check,
    bad=with_body("Follow [the style guide](../../../docs/styles.md).", "../../../docs/style.md"),
    good=with_body("Follow [the style guide](../../../docs/style.md).", "../../../docs/style.md"),
    fix="Points to where git says that it went",
    reads=("skill", "command", "agent", "bundled"),
)
