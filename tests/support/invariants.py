"""What must hold for any input at all. The property tests and the fuzzer both call these."""

import io
import json
import os
import re
from contextlib import suppress

from skills_ls.assistants import PROFILES
from skills_ls.assistants.switches import Switched
from skills_ls.audit.content import powers_of_file
from skills_ls.config.settings import Settings
from skills_ls.disk.environment import Environment
from skills_ls.disk.reader import DiskReader
from skills_ls.ide import completion, data_files, hover, navigation, outline
from skills_ls.index.bundle import Bundle
from skills_ls.index.checked import CheckedFile
from skills_ls.index.plugins import read_plugins
from skills_ls.index.scripts import read_interface
from skills_ls.index.snapshot import Snapshot
from skills_ls.index.switches import content_of
from skills_ls.managing.switch_entries import disabled, enabled
from skills_ls.managing.use import day
from skills_ls.operations.conversation.state import short_hash
from skills_ls.operations.request import InvalidParams
from skills_ls.rules.fix_all import fix_all
from skills_ls.rules.runner import check
from skills_ls.runtime.substitution import join_arguments, split_arguments, substitute
from skills_ls.runtime.wrapper import whereabouts, whole_copies, wrap
from skills_ls.spec.manifests import FORMATS
from skills_ls.syntax.document import parse
from skills_ls.syntax.json_edits import WrongShape
from skills_ls.syntax.json_tree import JsonError
from skills_ls.syntax.nodes import Mapping, Sequence, walk
from skills_ls.syntax.scripts.python import read_python
from skills_ls.syntax.scripts.search_path import added_folders
from skills_ls.syntax.scripts.usage import read_words
from skills_ls.syntax.shell import parse_shell
from skills_ls.syntax.tool_lists import list_items, split_list
from skills_ls.syntax.trigger_tests import STARTER_FILE, read_trigger_tests
from skills_ls.usage.json_lines import read_log
from skills_ls.usage.logs import FORMATS as LOG_FORMATS
from skills_ls.usage.opencode import read_part
from skills_ls.usage.records import Reading
from skills_ls.workspace.checked_files import new_lookups, open_skill
from skills_ls.workspace.editor_files import EditorFiles
from tests.support import logs

FOLDER = "/nowhere/.agents/skills/pdf"
FILES = EditorFiles(Snapshot(), Environment(None, "", "", {}), ())


def checked_skill(text, bundle=None):
    bundle = bundle or Bundle(FOLDER, ("forms.md", "scripts/fill.py"), ("scripts",))
    disk = DiskReader()
    disk.bundle = lambda skill_file: bundle
    return open_skill(f"{FOLDER}/SKILL.md", new_lookups(Snapshot(), disk), parse(text))


def frontmatter_holds(text):
    document = parse(text)
    if frontmatter := document.frontmatter:
        nodes = [node for entry in frontmatter.entries for part in entry for node in walk(part)]
        spans = [each.span for each in (*nodes, *frontmatter.repairs)]
        _assert_inside(
            text, spans + [item.span for item in list_items(frontmatter, "allowed-tools")]
        )
        assert not frontmatter.error or 0 <= frontmatter.error.offset <= len(text)


def editing_holds(text, offsets=()):
    skill = checked_skill(text)
    findings = [diagnostic.finding for diagnostic in check(skill)]
    _assert_inside(text, [finding.span for finding in findings])
    _assert_inside(text, [e.span for finding in findings for f in finding.fixes for e in f.edits])
    _assert_inside(text, [section.span for section in outline.outline(skill.document)])
    _assert_inside(text, [span for span, _ in navigation.document_links(skill)])
    assert all(skill.prediction(profile).verdict for profile in PROFILES.values())
    assert fix_all(fix_all(skill).file).applied == 0
    for offset in offsets:
        shown = hover.hover(skill, offset, FILES, is_markdown=True)
        offered = completion.complete(skill, offset, FILES)
        _assert_inside(text, [each.span for each in (*offered, *filter(None, [shown]))])
        assert all(each.span.touches(offset) for each in offered)


def manifest_holds(text, offset, format="claude-marketplace"):
    file = CheckedFile(
        path="/nowhere/manifest.json",
        kind="manifest",
        document=parse(text),
        settings=Settings(),
        lookups=new_lookups(Snapshot()),
        root="/nowhere",
        format=FORMATS[format],
    )
    read_plugins("/nowhere/.claude-plugin/marketplace.json", text)
    if not isinstance(tree := file.document.json, JsonError):
        assert json.dumps(_as_read(tree, text)) == json.dumps(
            json.loads(text.removeprefix("\ufeff"))
        )
    findings = [diagnostic.finding for diagnostic in check(file)]
    _assert_inside(text, [finding.span for finding in findings])
    fixed = fix_all(file).file
    assert fix_all(fixed).applied == 0
    shown = data_files.hover(file, offset, is_markdown=True)
    offered = data_files.complete(file, offset)
    _assert_inside(text, [each.span for each in (*offered, *filter(None, [shown]))])
    assert all(each.span.touches(offset) for each in offered)


def _as_read(node, text):
    if isinstance(node, Mapping):
        return {_as_read(key, text): _as_read(value, text) for key, value in node.entries}
    if isinstance(node, Sequence):
        return [_as_read(item, text) for item in node.items]
    return json.loads(node.span.of(text))


def trigger_tests_hold(text):
    if tests := read_trigger_tests(STARTER_FILE, text):
        _assert_inside(text, [each.span for each in (*tests.cases, *tests.faults)])


def audit_holds(text):
    for path in "SKILL.md", "run.sh", "run.py", "package.json", "requirements.txt":
        powers = powers_of_file(path, text.encode()).powers
        assert all((power.line or 0) <= len(re.findall(r"\r|\n", text)) + 1 for power in powers)


def flags_hold(script, arguments):
    command = f"a.py {arguments}"
    for is_python in (True, False):
        interface = read_interface(script, is_python)
        for each in parse_shell(command).commands:
            _assert_inside(command, [r.span for r in read_words(interface, each.words).refusals])
    python = read_python(script)
    calls = python.calls_with("(")
    _assert_inside(script, [*map(python.span_of, calls), *(i.span for i in python.imports)])
    added_folders(python, os.path.abspath("a.py"))


def tool_list_holds(value):
    entries = "".join(entry for entry, _ in split_list(value))
    assert re.sub(r"[\s,]", "", entries) == re.sub(r"[\s,]", "", value)


def substitution_holds(body, arguments):
    text, _ = substitute(body, {"{baseDir}": "/d"}, arguments, ["file"], positional=True)
    if "$" not in body and "{baseDir}" not in body:
        assert text == body
    words = split_arguments(arguments)
    assert split_arguments(join_arguments(words)) == words


def wrapper_holds(name, body, file):
    wrapper, digest = wrap(name, "ab", [body, whereabouts(f"/{file}")], [file], "")
    tags = re.findall(r"<\s*(/?)\s*skill_(content|resources)", wrapper, re.IGNORECASE)
    assert tags == [("", "content"), ("", "resources"), ("/", "resources"), ("/", "content")]
    assert [copy.digest for copy in whole_copies(body + wrapper + body)].count(digest) >= 1
    assert digest not in [copy.digest for copy in whole_copies(wrapper[:-30] + wrapper[-29:])]


def _assert_inside(text, spans):
    assert all(0 <= start <= end <= len(text) for start, end in spans), spans


def logs_hold(text):
    """Whatever a log holds, a use after it is still counted, and every time can be shown."""
    last = {
        "claude-code": logs.claude_calls("last", 1, "last"),
        "codex": logs.codex_reads(1, "last/SKILL.md"),
        "gemini-cli": logs.gemini_calls("last", 1, "last"),
        "copilot-cli": logs.copilot_invokes("last", 1, "last"),
    }
    reading = Reading()
    for assistant, form in LOG_FORMATS.items():
        log = io.BytesIO(f"{text}\n{logs.lines(last[assistant])}".encode())
        read_log(log, form, own := Reading())
        assert "last" in {use.name for use in own.uses.values()}
        reading.uses |= own.uses
    part, _, message = text.encode().partition(b"\n")
    read_part(part, message, reading)
    assert all(isinstance(use.name, str) and day(use.time) for use in reading.uses.values())


def settings_hold(text):
    """Switching a skill off only adds to any settings, and switching it on gives them back."""
    skill = Switched("새 skill", "새 skill", ())
    for switch in filter(None, (profile.switch for profile in PROFILES.values())):
        content = content_of(text, switch)
        # The command deals with a blank file and a byte-order mark before it edits.
        is_bare = text.strip() and not text.startswith("\ufeff")
        if content.fault or not is_bare or switch.level(content.value, skill) == "off":
            continue
        try:
            off, replaced = disabled(text, switch, skill)
        except WrongShape:
            continue
        level, content = switch.level(content.value, skill), content_of(off, switch)
        assert not content.fault
        if switch.level(content.value, skill) == "off":  # or else the command writes nothing
            on = enabled(off, switch, skill, replaced)
            assert switch.level(content_of(on, switch).value, skill) == level
            if skill.name in text and not replaced:  # an entry that had no effect may go
                continue
            assert replaced or _is_kept(text, off)
            if switch.syntax == "TOML" and off.count("[[") == text.count("[["):
                # A list written inline may stay behind empty, or with other blanks.
                assert not content_of(on, switch).fault and skill.name not in on
                assert _is_kept(re.sub(r"[\s,]", "", text), on)
            else:
                assert on == text


def _is_kept(text, longer):
    rest = iter(longer)
    return all(character in rest for character in text)


def state_holds(skills, data):
    """Even under the right checksum, any state is refused as such or serves every event."""
    state = {"version": 1, "data": data, "checksum": short_hash(data)}
    for use in (
        lambda chat: chat.authorize("Bash", {"command": "git status"}),
        lambda chat: chat.call("activate_skill", {"name": "pdf"}),
        lambda chat: chat.user_turn("/pdf now"),
        lambda chat: chat.compacted(),
    ):
        with suppress(InvalidParams):
            use(skills.conversation(state=state))
