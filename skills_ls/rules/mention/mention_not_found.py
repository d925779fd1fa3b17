import re
from collections import defaultdict
from collections.abc import Iterator

from skills_ls.index.checked import CheckedFile, CheckedSkill
from skills_ls.index.kinds import PROMPTS
from skills_ls.index.missing_names import Kind, Missing, MissingNames
from skills_ls.rules.bundle.context import context_of, speaks_of_the_past
from skills_ls.rules.entries import text_field, value_span
from skills_ls.rules.examples import IN_PLUGIN, as_file, pdf_skill
from skills_ls.rules.missing_names import missing_name
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.spec.file_names import is_changelog, is_markdown
from skills_ls.syntax.document import Document
from skills_ls.syntax.mentions import Mention, find_bare_names
from skills_ls.syntax.tool_lists import list_items

# Beyond what is said of a path that is gone: a name lives on in another, or somewhere else.
_ELSEWHERE = re.compile(
    r"(?i)\b(?:replaces|supersedes|merged|absorb\w+|consolidat\w+|alias\w*|dead|stale|install)\b"
    r"|대체|통합|설치"
)
_STAND_IN = re.compile(r"(?i)(?:^|[:-])(?:name|command|skill|agent|foo|bar|x+|my|your|example)$")
_OF_SKILLS = re.compile(r"(?i)\bskills?\b|agents?\b|스킬|에이전트")
# As in "`left-pad` 1.3", "left-pad (v2)", "left-pad >= 2" and `"left-pad": "^1.3"`.
_VERSION = re.compile(r"""[`*"']{0,3}:? ?[(`"']?(?:(?:v|version |[@^~]|[<>=~]=) ?\d|\d+\.[\dx])""")
_MOST_NAMES = 200


def check(file: CheckedFile) -> Iterator[Finding]:
    if not is_markdown(file.path) or file.is_sample or is_changelog(file.own_path):
        return
    document, names = file.document, MissingNames(file)
    by_name = defaultdict[str, list[Mention]](list)
    for mention in _mentions(file, names):
        by_name[mention.name].append(mention)
    for name, mentions in list(by_name.items())[:_MOST_NAMES]:
        kinds = {kind for mention in mentions for kind in _kinds(mention)}
        if not (missing := names.missing(name, kinds, any(map(_may_be_slip, mentions)))):
            continue
        real = (each for each in mentions if not _is_look_alike(file, each))
        if any(_has_version(document, each) for each in mentions):  # a package shares the name
            real = (each for each in real if not _is_bare(each))
        if meant := [each for each in real if _is_meant(document, each, missing)]:
            finding = missing_name(document, name, [each.span for each in meant], missing)
            finding = finding._replace(is_doubtful=any(map(_is_bare, meant)))
            yield finding._replace(severity="info") if all(map(_is_bare, meant)) else finding


def _mentions(file: CheckedFile, names: MissingNames) -> list[Mention]:
    """In order, and one for each place."""
    document, text = file.document, file.document.text
    former = names.former_names()
    found = list(find_bare_names(text, former)) if former else []
    found += file.mentions
    if isinstance(file, CheckedSkill) and (field := text_field(file, "agent")):
        found.append(Mention(value_span(text, field[0]), field[1], noun="agent"))
    by_start = {mention.span.start: mention for mention in found}
    # `agent-skill-unusable` speaks of an agent's own list.
    for item in list_items(document.frontmatter, "skills") if file.kind == "agent" else ():
        by_start.pop(item.span.start, None)
    return sorted(by_start.values())


def _is_look_alike(file: CheckedFile, mention: Mention) -> bool:
    return not _is_bare(mention) and file.names.is_look_alike(mention)


def _is_bare(mention: Mention) -> bool:
    """Nothing but the name itself says that it is one."""
    return not (mention.sign or mention.noun or ":" in mention.name)


def _has_version(document: Document, mention: Mention) -> bool:
    """After a call, as in `/release 1.3`, it is an argument."""
    return _is_bare(mention) and bool(_VERSION.match(document.text, mention.span.end))


def _kinds(mention: Mention) -> tuple[Kind, ...]:
    if mention.noun == "agent":
        return ("agent",)
    return ("skill", "command") if mention.sign or mention.noun else ("skill", "command", "agent")


def _may_be_slip(mention: Mention) -> bool:
    """A single word is too like any other, and `$a_b` is a variable."""
    return bool(re.search("[-:]", mention.name)) and mention.name == mention.name.lower()


def _is_meant(document: Document, mention: Mention, missing: Missing) -> bool:
    """Not an example or a word on the past. Without evidence, it must be plainly a call."""
    is_call = mention.sign or mention.noun
    if mention.name.endswith("-"):  # the start of a pattern
        return False
    if missing.kind is None and (not is_call or _STAND_IN.search(mention.name)):
        return False
    if mention.span.start < document.body_span.start:
        around = document.lines.span_at(mention.span.start).of(document.text)
    else:
        context = context_of(document, mention.span)
        if context.is_example or context.is_in_list_of_examples:
            return False
        # What became of a name is often told in the next sentence, or in the next cell.
        around = f"{context.introduction} {context.sentence_before} {context.after[:100]}"
    if speaks_of_the_past(around) or _ELSEWHERE.search(around):
        return False
    # Two words, as in `code-review`, are as likely plain English or a package.
    is_doubtful = _is_bare(mention) and mention.name.count("-") == 1
    return not is_doubtful or bool(_OF_SKILLS.search(around))


def _running(name: str) -> Example:
    files = {**IN_PLUGIN, "skills/fill-pdf/SKILL.md": pdf_skill(name="fill-pdf")}
    text = f"---\ndescription: Signs a form.\n---\nRun `/forms:{name}`, and then sign.\n"
    return as_file("commands/sign.md", text, files)


RULE = Rule(
    id="mention-not-found",
    severity="warning",
    doc="""The text names a skill, a command or an agent that is gone, renamed or misspelt.

The call fails part-way through the work. Checked are `/name`,
`$name`, `Skill(name)`, `plugin:name`, "the `name` skill", "the `name` agent", `subagent_type` and
the field `agent`.

A name may be of something that the user has installed elsewhere, so it is reported only on
evidence: git once had it in the same project, plugin or library; it is one slip from a name
there, in a folder of at most 300 skills; or it is called with the name of a plugin in the
workspace that lacks it. Examples, and sentences about the past, are left alone. A former name
such as `fill-pdf` that stands with no sign may mean something else by now, and is only a note.
An editor offers to change it, but `--unsafe-fixes` does not. If the file gives it a version, as in
"`fill-pdf` 2.1", it is taken for a package.""",
    check=check,
    bad=_running("fill-pfd"),
    good=_running("fill-pdf"),
    fix="Changes it to the new name, or to the one that was meant",
    reads=(*PROMPTS, "bundled"),
)
