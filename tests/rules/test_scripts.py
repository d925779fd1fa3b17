"""A skill against its scripts."""

import pytest

from tests.support import invariants
from tests.support.rules import lint, lint_tree
from tests.support.trees import skill

HEAD = "import argparse, sys\np = argparse.ArgumentParser()\n"
FLAT = f"{HEAD}p.add_argument('-m', '--month')\np.add_argument('-v', action='count')\n"
NESTED = f"""{HEAD}p.add_argument('--json', action='store_true')
p.add_argument('--home')
commands = p.add_subparsers()
c = commands.add_parser('total', aliases=['sum'])
c.add_argument('--month')
c = commands.add_parser('list')
c.add_mutually_exclusive_group().add_argument('--all', action=argparse.BooleanOptionalAction)
def common(c):
    c.add_argument('--quiet')
common(c)
"""
LOOP = """while [ $# -gt 0 ]; do
  case "$1" in
    -m|--month) month=$2; shift 2 ;;
    --year=*) shift ;;
    %s
  esac
done
"""


def found(rule, script, body="Run `python scripts/a.py`.", path="scripts/a.py", **files):
    seen = lint(skill("pdf", body=body), {path: script, **files})
    return [each for each in seen if each.rule == f"script-{rule}"]


def refused(script, arguments):
    body = f"```sh\npython3 scripts/a.py {arguments}\n```\n"
    return [s.underlined for s in found("flag-unknown", f"{script}p.parse_args()\n", body)]


@pytest.mark.parametrize(
    ("script", "arguments", "words"),
    [
        (FLAT, "--month 3 --year=2 \\\n  -x", ["--year", "-x"]),
        (FLAT, "<폴더> [--year 2] [--month]", ["--year"]),
        (FLAT, "--mon 3 -vv -m3 -1 '--a b' --help # --year", []),
        (FLAT, "-- --year | jq --raw-output", []),
        (NESTED, "--home list sum --month 3 --quiet 1", []),
        (NESTED, "list --no-all --month 3 --json", ["--month", "--json"]),
        (NESTED, "--json totl --month 3", ["totl"]),
        (NESTED, "<command> --year", []),
        (NESTED, "$ARGUMENTS --month 3", []),
    ],
)
def test_a_command_is_read_as_argparse_would(script, arguments, words):
    assert refused(script, arguments) == words


@pytest.mark.parametrize(
    "line",
    [
        "p.parse_known_args()",
        "p.add_argument('rest', nargs=argparse.REMAINDER)",
        "for name in NAMES: p.add_argument(f'--{name}')",
        "import shared; shared.add_flags(p)",
        "import shared; shared.add_flags(parser=p)",
        "q = argparse.ArgumentParser()",
        "if '--year' in sys.argv: sys.exit()",
        "if sys.argv[1].endswith('r'): sys.exit()",
        "def broken(:",
    ],
)
def test_a_parser_that_may_take_more_is_left_alone(line):
    assert refused(f"{FLAT}{line}\n", "--year") == []


@pytest.mark.parametrize(
    ("command", "is_reported"),
    [
        ('`uv run --with pypdf "${CLAUDE_SKILL_DIR}/scripts/a.py" --year`', True),
        ("`timeout 5 python -u {baseDir}/scripts/a.py --year`", True),
        ("`python <skill-dir>/scripts/a.py --year`", True),
        ("`ruff check scripts/a.py --year`", False),
        ("`python $OTHER/scripts/a.py --year`", False),
        ("`cd app && python scripts/a.py --year`", False),
        ("Never run `python scripts/a.py --year`", False),
    ],
)
def test_only_a_command_that_runs_the_script_counts(command, is_reported):
    assert bool(found("flag-unknown", f"{FLAT}p.parse_args()", command)) == is_reported


def test_the_message_says_what_would_work():
    body = "`scripts/a.py total --monht 3 --json --year`\n\n`scripts/a.py total --monht 4`"
    near, misplaced, other = found("flag-unknown", f"{NESTED}p.parse_args()", body)
    assert near.fixes["Change to `--month`"].count("--month") == 2
    assert misplaced.message == "`a.py total` has no flag `--json`; it must stand before `total`"
    assert other.message.endswith("it takes `--quiet` and `--month`")


@pytest.mark.parametrize(
    ("arm", "words"),
    [("*) exit 2 ;;", ["--day"]), ('*) rest+=("$1"); shift ;;', []), ("*) break ;;", [])],
)
def test_a_shell_loop_counts_if_it_refuses_other_flags(arm, words):
    body = "Run `bash scripts/a.sh -m 3 --year=2 --day 1`."
    assert [s.underlined for s in found("flag-unknown", LOOP % arm, body, "scripts/a.sh")] == words


def test_a_command_is_held_against_its_projects_script():
    files = {".claude/commands/a.md": "Run `python tools/a.py --year`.\n"}
    seen = lint_tree(files | {"tools/a.py": f"{FLAT}p.parse_args()"})
    assert [each.rule for each in seen] == ["script-flag-unknown"]


@pytest.mark.parametrize(
    ("script", "lines"),
    [
        ("a = '한'\nif a\n    pass\n", ["if a"]),
        ("\ufeffa = '\\d'\n", []),
        ('a = f"{b["c"]}"\n', []),
        ("def first[T](a: T): ...\n", []),
        ("name = {{ name }} {{ other }}\n", []),
    ],
)
def test_only_what_no_python_parses_is_invalid(script, lines):
    assert [seen.underlined for seen in found("invalid", script)] == lines


@pytest.mark.parametrize(
    ("folder", "more", "is_reported"),
    [
        ("skills/pdf", {}, True),
        ("skills/pdf", {".claude-plugin/plugin.json": '{"name": "forms"}'}, False),
        (".claude/skills/pdf", {}, False),
    ],
)
def test_an_import_from_outside_counts_where_it_is_left_behind(folder, more, is_reported):
    script = "import sys\nROOT = Path(__file__).resolve().parents[2]\n"
    script += "sys.path.insert(0, str(ROOT / 'lib'))\nimport forms\n"
    files = {f"{folder}/SKILL.md": skill("pdf"), f"{folder}/scripts/a.py": script}
    seen = lint_tree(files | more | {f"{folder}/../lib/forms.py": ""})
    rules = [each.rule for each in seen if each.rule.startswith("script-")]
    assert rules == (["script-leaves-skill"] if is_reported else [])


def test_undeclared_packages_are_declared_below_the_first_line():
    script = "#!/usr/bin/env python3\nimport os, near\nimport yaml\nfrom PIL import Image\n"
    script += "try:\n    import rich\nexcept ImportError:\n    pass\n"
    files = {"scripts/near.py": "", "requirements.txt": "Pillow\n"}
    [seen] = found("dependency-undeclared", script, **files)
    assert seen.underlined == "import yaml" and "pillow" not in seen.message
    [fixed] = seen.fixes.values()
    assert fixed.splitlines()[1:4] == [
        "# /// script",
        '# dependencies = ["pillow", "pyyaml"]',
        "# ///",
    ]


def test_each_call_without_an_encoding_gets_one():
    script = "a = open('한', 'w',)\nb.read_text()\nopen(a, 'rb')\nopen(a, mode)\nc.open(a)\n"
    [seen] = found("default-encoding", script)
    assert list(seen.fixes.values()) == [
        script.replace("'w'", "'w', encoding=\"utf-8\"").replace("t()", 't(encoding="utf-8")')
    ]


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("declare -A a\necho ${b,,} | sudo grep -oP x\n", ["declare", "${b,,}", "grep"]),
        ("# sed -i a b\necho 'date -d'\ndeclare -a a\n", []),
        ("stat -c %s a || stat -f %z a\n", []),
        ("sed -e '\ns/a/b/\n' -i a\nmapfile\n", ["sed"]),
    ],
)
def test_what_a_stock_macos_lacks(script, words):
    assert [s.underlined for s in found("fails-on-macos", script, path="scripts/a.sh")] == words


def test_every_start_of_a_script_gives_spans_within_it():
    for end in range(len(NESTED) + 1):
        invariants.flags_hold(NESTED[:end], "--json total --mnth 3")
