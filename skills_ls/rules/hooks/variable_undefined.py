import os
import re
from collections.abc import Iterator

from skills_ls.index.checked import CheckedFile, CheckedSkill
from skills_ls.index.kinds import PROMPTS
from skills_ls.rules.body.repeats import also_at
from skills_ls.rules.entries import shown
from skills_ls.rules.examples import stop_hook
from skills_ls.rules.hooks.places import Launch, hook_root, launches, replacing, span_in
from skills_ls.rules.rule import Finding, Rule
from skills_ls.syntax.references import find_rooted_paths
from skills_ls.text.edits import Edit, Fix, Span
from skills_ls.text.paths import relative

_SKILL_FOLDER = re.compile(r"\$\{CLAUDE_SKILL_DIR\}|\$CLAUDE_SKILL_DIR\b|\{baseDir\}")
_OPTION = re.compile(r"\$\{user_config\.(\w+)\}")
_PLUGIN_FOLDER = re.compile(r"\$\{(CLAUDE_PLUGIN_(?:ROOT|DATA))\}(?=\"?/)")
_INVENTED = re.compile(r"\$\{?((?:CLAUDE_)?SKILL_(?:DIR|ROOT|PATH|HOME))\}?(?=\"?/)")


def check(file: CheckedFile) -> Iterator[Finding]:
    for launch in launches(file):
        yield from _in_launch(file, launch)
    if isinstance(file, CheckedSkill) and "$" in file.document.text:
        yield from _in_body(file)
        yield from _without_plugin(file)


def _in_launch(file: CheckedFile, launch: Launch) -> Iterator[Finding]:
    node = launch.node
    if launch.is_hook and (found := _SKILL_FOLDER.search(node.value)):
        fixes: tuple[Fix, ...] = ()
        if file.kind == "skill" and (root := hook_root(file)):
            below = relative(os.path.dirname(file.path), root)
            folder = "${CLAUDE_PLUGIN_ROOT}" + ("" if below == "." else f"/{below}")
            fixes = replacing(file, node, _SKILL_FOLDER.sub(lambda _: folder, node.value))
        outcome = "stays as text" if found[0].startswith("{") else "is empty"
        message = f"`{found[0]}` {outcome} in a hook; start the path at `${{CLAUDE_PLUGIN_ROOT}}`"
        yield Finding(span_in(file, node, found[0]), message, fixes)
    if launch.is_shell and (option := _OPTION.search(node.value)):
        message = f"{shown(option[0])} is refused in a shell command; pass it in `args`"
        yield Finding(span_in(file, node, option[0]), message)


def _in_body(skill: CheckedSkill) -> Iterator[Finding]:
    """Only where a path follows, and the body does not explain or set the variable."""
    document, text = skill.document, skill.document.text
    spans: dict[str, list[Span]] = {}
    for found in _INVENTED.finditer(text, *document.body_span):
        is_replaced = found[0] == "${CLAUDE_SKILL_DIR}" and skill.kind == "skill"
        if not is_replaced:
            spans.setdefault(found[1], []).append(Span(*found.span()))
    for name, uses in spans.items():
        in_shell = [span for span in uses if document.body.script_at(span.start)]
        is_explained = len(re.findall(rf"\b{name}\b", document.body_span.of(text))) > len(uses)
        if not in_shell or is_explained or (name == "CLAUDE_SKILL_DIR" and not skill.targets):
            continue
        can_expand = any("${CLAUDE_SKILL_DIR}" in (p.expands or ()) for p in skill.targets)
        fixes: tuple[Fix, ...] = ()
        if can_expand and skill.kind == "skill":
            edits = tuple(Edit(span, "${CLAUDE_SKILL_DIR}") for span in uses)
            fixes = (Fix("Change to `${CLAUDE_SKILL_DIR}`", edits),)
        message = f"Nothing sets `{in_shell[0].of(text)}` here, so this path starts at `/`"
        yield Finding(in_shell[0], message, fixes, related=also_at(document, in_shell))


def _without_plugin(skill: CheckedSkill) -> Iterator[Finding]:
    """Only in an assistant's own root, as a library skill may yet be put into a plugin."""
    document = skill.document
    uses = list(_PLUGIN_FOLDER.finditer(document.text, *document.body_span))
    if not uses or skill.plugins or skill.places[0].area not in ("project", "user"):
        return
    spans = [Span(*found.span()) for found in uses if found[0] == uses[0][0]]
    # A skill about writing plugins shows the variable with paths that are not its own.
    paths = find_rooted_paths(document.text, document.body_span)
    starts = {found.span.start for found in paths if found.path in skill.bundle.files}
    own = [span for span in spans if document.text.index("/", span.end) + 1 in starts]
    if document.body_span.of(document.text).count(uses[0][1]) > len(spans) and not own:
        return
    fixes: tuple[Fix, ...] = ()
    if own and uses[0][1] == "CLAUDE_PLUGIN_ROOT":
        edits = tuple(Edit(span, "${CLAUDE_SKILL_DIR}") for span in own)
        fixes = (Fix("Change to `${CLAUDE_SKILL_DIR}`", edits),)
    spans = own or spans
    message = f"`{uses[0][0]}` stays as text, as this {skill.kind} is in no plugin"
    yield Finding(spans[0], message, fixes, related=also_at(document, spans))


RULE = Rule(
    id="variable-undefined",
    severity="warning",
    doc="""A command uses a variable that does not exist in that place.

The shell puts nothing in its place. No assistant that skills-ls knows sets `$SKILL_DIR`. Claude
Code 2.1.358 replaces `${CLAUDE_SKILL_DIR}` only with its braces and only in a skill's body: not in
a hook, nor in a command. It replaces `${CLAUDE_PLUGIN_ROOT}` and `${CLAUDE_PLUGIN_DATA}` in a body
only inside a plugin. A body that sets or explains the variable is left alone.""",
    check=check,
    bad=stop_hook('sh "${CLAUDE_SKILL_DIR}/hooks/sign.sh"'),
    good=stop_hook('sh "${CLAUDE_PLUGIN_ROOT}/hooks/sign.sh"'),
    fix="Changes it to the variable that works there",
    reads=(*PROMPTS, "manifest"),
)
