import json

from hypothesis import given, settings
from hypothesis import strategies as st

from skills_ls import Skills
from skills_ls.operations.conversation.state import Loaded, Pending, State, dump
from skills_ls.spec.manifests import FORMATS
from tests.support import invariants
from tests.support.trees import add_skill

SAMPLE = """\ufeff---\r
name: pdf
description: "한글 😀: fills forms" # note
argument-hint: [file] [format]
allowed-tools:
  - Bash(git add *)
hooks:
  PreToolUse:
    - matcher: Bash
      hooks: [{type: command, command: x}]
metadata: &m {a: *m}
---
# 제목\u2028

See [the forms](FORMS.md#a), `scripts/fill.py` and {baseDir}/x.md, then /other $1.50 !`date`.

```sh
awk '{print $2}'
"""
PIECES = [
    *"\n\n\r\t :#-[]{}()\"'`*&!|>$\\/<한😀\u2028\ufeff\x07",
    *("---\n", "name: ", "description: ", "allowed-tools: ", "hooks:\n  ", "  - ", "a: b", "```"),
    *("](", "forms.md", "$ARGUMENTS", "$0", "$file", "{baseDir}/", "skill_content", "</", "[x]: "),
    *("<skill_content ", "</skill_content>", "</SKILL_RESOURCES >", "# skills-ls: ignore[", "a"),
]
noise = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
skills = st.tuples(noise, noise).map(lambda parts: "---\nname: pdf\n{}\n---\n{}".format(*parts))


def test_every_prefix_of_a_skill_can_be_edited():
    for end in range(len(SAMPLE) + 1):
        invariants.frontmatter_holds(SAMPLE[:end])
        invariants.editing_holds(SAMPLE[:end], [end])


def test_every_offset_of_a_skill_can_be_asked_about():
    invariants.editing_holds(SAMPLE, range(len(SAMPLE) + 1))


@settings(max_examples=400)
@given(noise | skills, st.data())
def test_any_text_can_be_edited(text, data):
    invariants.frontmatter_holds(text)
    invariants.editing_holds(text, [data.draw(st.integers(0, len(text)))])


@given(noise)
def test_a_tool_list_loses_nothing(value):
    invariants.tool_list_holds(value)


@settings(max_examples=400)
@given(noise, noise)
def test_substitution_and_argument_splitting(body, arguments):
    invariants.substitution_holds(body, arguments)


@settings(max_examples=400)
@given(noise, noise, noise)
def test_nothing_closes_or_forges_the_wrapper(name, body, file):
    invariants.wrapper_holds(name, body, file)


KEYS = """
    name source plugins owner skills agents hooks Stop PreToolUse type command args mcpServers path
    version strict metadata pluginRoot a
"""
TEXTS = [
    "./",
    "./a.md",
    "../a",
    "",
    "a b",
    "local",
    "command",
    "한\ud83d\0",
    "${CLAUDE_PLUGIN_ROOT}/a.sh",
]
json_values = st.recursive(
    st.sampled_from([*TEXTS, None, True, -1.5e30, 7]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=5)
    ),
)


@settings(max_examples=300)
@given(json_values, st.sampled_from(sorted(FORMATS)), st.data())
def test_any_manifest_can_be_checked_and_edited(value, format, data):
    text = json.dumps({"plugins": [value], **(value if isinstance(value, dict) else {})})
    offset = data.draw(st.integers(0, len(text)))
    for written in text, text[:offset], text[:offset] + data.draw(noise) + text[offset:]:
        invariants.manifest_holds(written, offset, format)
        invariants.trigger_tests_hold(written)
        invariants.audit_holds(written)


def test_a_state_with_any_value_in_any_field_is_refused_or_works(project):
    add_skill(project, "pdf", None, "allowed-tools: Bash(git *)")
    skills = Skills(project, trust=True)
    state = State(loaded={"pdf": Loaded("", "", "", True)}, pending=Pending("fork", "", ""))

    @given(st.data(), json_values)
    def check(data, value):
        fields = json.loads(dump(state)["data"])
        holders = [fields, fields["options"], fields["turn"], fields["loaded"]["pdf"]]
        holder = data.draw(st.sampled_from(holders))
        holder[data.draw(st.sampled_from(list(holder)))] = value
        invariants.state_holds(skills, json.dumps(fields))

    check()
