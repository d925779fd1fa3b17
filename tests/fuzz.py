"""Coverage-guided fuzzing: `python -m tests.fuzz TARGET -max_total_time=180`. Needs atheris."""

import os
import sys
import tempfile
from functools import cache
from pathlib import Path

import atheris

os.environ["SKILLS_LS_RAISE"] = "1"
with atheris.instrument_imports(include=["skills_ls"]):
    from skills_ls import Skills
    from skills_ls.rules.registry import all_rules
    from tests.support import invariants
    from tests.support.trees import add_skill

    all_rules()


def three(text):
    return [*text.split("|", 2), "", ""][:3]


def editing(text):
    skill = "---\nname: pdf\n{}\n---\n{}{}".format(*three(text))
    invariants.editing_holds(skill, [len(skill) // 2, len(skill)])


@cache
def one_skill():
    folder = tempfile.TemporaryDirectory()
    add_skill(Path(folder.name), "pdf", None, "allowed-tools: Bash(git *)")
    return Skills(folder.name, trust=True, home=False), folder  # which lasts while it is held


TARGETS = {
    "frontmatter": lambda text: invariants.frontmatter_holds(f"---\n{text}\n---\n"),
    "tools": invariants.tool_list_holds,
    "substitution": lambda text: invariants.substitution_holds(*three(text)[:2]),
    "context": lambda text: invariants.wrapper_holds(*three(text)),
    "editing": editing,
    "manifest": lambda text: invariants.manifest_holds(text, len(text) // 2),
    "triggers": invariants.trigger_tests_hold,
    "audit": invariants.audit_holds,
    "logs": invariants.logs_hold,
    "flags": lambda text: invariants.flags_hold(*text.rpartition("\f")[::2]),
    "settings": invariants.settings_hold,
    "state": lambda text: invariants.state_holds(one_skill()[0], text),
}

if __name__ == "__main__":
    target = TARGETS[sys.argv.pop(1)]
    atheris.Setup(sys.argv, lambda data: target(data.decode(errors="ignore")))
    atheris.Fuzz()
