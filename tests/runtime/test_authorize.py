import os
import shutil
import subprocess
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skills_ls import Skills
from skills_ls.permissions.calls import decide
from skills_ls.permissions.files import Surroundings
from skills_ls.rules.tools.directive_not_approved import BUILT_IN_RULES
from tests.support.doors import Daemon, run_json
from tests.support.needs import not_on_windows, require
from tests.support.rules import rules_of
from tests.support.trees import skill, write


@pytest.fixture
def judge(project):
    skills = Skills(project)

    def judge(tool, given, allow="", deny=""):
        rules = {"allowed_tools": [allow], "disallowed_tools": [deny]}
        return skills.authorize(tool, given, **rules)["decision"]

    return judge


COMMANDS = [
    ("Bash(make test)", "", "allow", ["make test", "timeout 5 make test", "make  test 2>&1"]),
    ("Bash(make test)", "", "ask", ["make test -j4", "xargs make test", "", "make test &&"]),
    ("Bash(go:*)", "", "allow", ["go", "go vet ./...", "NODE_ENV=x go 'a;b' \"$HOME\" *.go"]),
    ("Bash(go *)", "", "allow", ["go a && (go b | go c)\ngo d &", "go $(go list) >/dev/null"]),
    ("Bash(go *)", "", "allow", ["nice -n 5 nohup go 한글", "go a \\\n  b", "go a | xargs go"]),
    (
        "Bash(go *)",
        "",
        "ask",
        ["go\\ ", "gofmt", "go vet; rm x", "CC=x go vet", "go $(rm x)", "go `rm x`"],
    ),
    ("Bash(go *)", "", "ask", ["go > x", "go >&x", "go < x", "go <<E\n`rm x`\nE", "'go vet'"]),
    ("Bash(go *)", "", "ask", ["go a|go b|go c\n\\rm x", "go ${x:-`rm x`}", "go " + "x" * 10_000]),
    ("Bash(go *)", "", "ask", ["go() ( rm x )", "sudo go", "env go", "PATH=. ; go", "$go", "ls"]),
    ("Bash(go*)", "", "allow", ["gofmt"]),
    ("Bash(go*)", "", "ask", ["/usr/bin/go vet", "goX=1 rm x", "time goX=1 rm x", "go$x"]),
    ("Bash(git * dev *)", "", "allow", ["git push dev -f"]),
    ("Bash(git * dev *)", "", "ask", ["git push dev", "git dev -f"]),
    ("Bash(CC=x go *) Bash(timeout 5 a)", "", "allow", ["CC=x go vet", "timeout 5 a"]),
    ("Bash(python /s/x.py *)", "", "allow", ['python "/s/x.py" a']),
    ("Bash(find *)", "", "allow", ["find . -name '*.md'"]),
    ("Bash(find *)", "", "ask", ["find . -delete", "find . -e'xec' rm", "find $x", "xargs find"]),
    ("Bash(find . -delete)", "", "allow", ["find . -delete"]),
    ("Bash(printf *) Bash(watch *)", "", "ask", ["printf -v 'a[$(rm x)]' 1", "watch rm x"]),
    ("Bash(go *) Bash(tee *) Edit(out/**)", "", "allow", ["go | tee out/a", "go < out/a"]),
    ("Bash(go *) Bash(tee *) Edit(out/**)", "", "ask", ["go | tee a", "go > out/a"]),
    ("Bash(go *) Bash(cd *) Read(a)", "", "ask", ["cd / && go < a"]),
    ("Bash", "", "allow", ["for x in a b; do rm `ls $x`; done", "cat < a"]),
    ("Bash(*)", "", "ask", ["echo > x", "echo '"]),
    (
        "Bash",
        "Bash(rm *)",
        "deny",
        ["A=1 rm x", 'echo "$(rm x)"', "nice r'm' x", "if a; then rm; fi"],
    ),
    (
        "Bash",
        "Bash(rm *)",
        "ask",
        ["$x y", "eval rm x", "timeout --odd 5 ls", "cat <<E\n`rm`\nE"],
    ),
    ("Bash", "Bash(rm *)", "ask", ["time ! rm x", "time if rm x; then ls; fi"]),
    ("Bash", "Bash(rm *)", "allow", ["ls $HOME"]),
    ("Bash(git *)", "Bash(git push *)", "ask", ["git $x", "git pu{sh,}", "xargs git"]),
    ("Bash(git *)", "Bash(git push *)", "ask", ["git -C . push", "git -p -c a=b push origin"]),
    ("Bash(git *)", "Bash(git push *)", "allow", ["git -C . stash push", "git commit -m push"]),
    ("Bash", "Bash(rm *", "ask", ["ls"]),
    ("Bash", "Bash(rm *)", "deny", ["env rm x", "sudo -u a env A=1 rm x", "/bin/rm x", "exec rm"]),
    ("Bash", "Bash(rm *)", "deny", ["xargs -I X rm X", "/usr/bin/env -i timeout 5 rm x"]),
    ("Bash", "Bash(rm *)", "ask", ["sh -c 'rm x'", "env -S'rm x'", "sudo -D a ls", "env $x"]),
    ("Bash", "Bash(rm *)", "allow", ["sh build.sh", "sudo ls", "env", "command -v rm"]),
    ("Bash", "Bash(sudo *)", "deny", ["sudo ls", "nice sudo ls"]),
    ("Bash", "Read(.env)", "deny", ["cat < .env", "echo > .env", "cat .env", "head -n1 ./.env"]),
    ("Bash", "Read(.env)", "deny", ["sed p a/.env", "env /bin/tail '.env'", "cp .env b"]),
    ("Bash", "Read(.env)", "ask", ["cat .e*", "cat $x", "ls | xargs cat", "cd a && cat b"]),
    ("Bash", "Read(.env)", "ask", ["grep -r x", "rg x", "tar cf a .", "git show HEAD:.env"]),
    ("Bash", "Read(.env)", "ask", ["a -f.env", "a --file=.env", "sed 'r .env' a", "A=.env a"]),
    ("Bash", "Read(.env)", "ask", ["source a", "sh -c 'cat $x'", "cat <<E\n`cat .env`\nE"]),
    ("Bash", "Read(.env)", "allow", ["cat a", "echo .env $x", "ls .", "grep x .env.example"]),
    ("Bash", "Edit(a)", "deny", ["sed -i s/x/y/ a", "/usr/bin/tee a", "cp b a", "mv a b", "rm a"]),
    ("Bash", "Edit(a)", "allow", ["cat a", "grep -r x .", "touch b"]),
    ("Bash", "Read(../other/**)", "deny", ["cat ../other/a", "cat b/../../other/a"]),
    ("Bash(rm *)", "", "ask", ["rm -rf ~", "rm -rf /", "rm -r /usr", "rm -fr .", "rm -r ../*"]),
    ("Bash(rm *)", "", "ask", ['rm -rf "$x"/*', "rm *", "rm -r $HOME", "rm -r .git", "rm -r .*"]),
    ("Bash(rm *)", "", "allow", ["rm -rf build", "rm *.tmp", "rm -r build/*", 'rm "$x"']),
    ("Bash", "", "ask", ["cp a .git/hooks/b", "tee .mcp.json", "cd .git && touch config"]),
    ("Bash", "", "ask", ["cp a/.mcp.json .", "cp -r a/.claude/ .", "install a .git/b -m 755"]),
    ("Bash", "", "ask", ["cp --target-directory=.git/hooks a", "cp a -t.git", "mv -t.git a"]),
    ("Bash", "", "ask", ["cp a .gi[t]/hooks/b", "touch .mcp.js*", "cp a {b,.git}/config"]),
    ("Bash", "", "allow", ["cp .claude/skills/a/b.md .", "rm .cache/*", "touch ./{a.md,b.md}"]),
    ("Bash(go *)", "", "ask", ["go vet >&²", "go vet >&٢"]),
    ("Bash(go *) Bash([ *)", "", "allow", ["if [ -f a ]; then go a; else go b; fi", "go # rm x"]),
    ("Bash(go *) Bash([ *) Bash([[ *)", "", "ask", ["[ a > b ]", "[[ y -eq 1 ]]", "[ $x a ]"]),
    ("*, B*, Bash(, Bash()", "", "ask", ["ls"]),
    ("Bash", "*", "deny", ["ls"]),
]


@pytest.mark.parametrize(("allow", "deny", "decision", "commands"), COMMANDS)
def test_commands(judge, allow, deny, decision, commands):
    decisions = {c: judge("Bash", {"command": c}, allow, deny) for c in commands}
    assert decisions == dict.fromkeys(commands, decision)


@pytest.mark.parametrize(
    ("tool", "given", "allow", "deny", "decision"),
    [
        ("Read", {"file_path": "src/a/b"}, "Read(src/**)", "", "allow"),
        ("Read", {"file_path": "x/src/b"}, "Read(src/**)", "", "ask"),
        ("Read", {"file_path": "x/SRC/b"}, "Read", "Read(src/**)", "deny"),
        ("Read", {"file_path": "src/../../b"}, "Read(**)", "", "ask"),
        ("Read", {"file_path": "src/a/b"}, "Read(src/*)", "", "ask"),
        ("Read", {"file_path": "a/b.md"}, "Edit(*.md)", "", "allow"),
        ("Read", {"file_path": "/etc/x"}, "Read(/etc/x)", "", "ask"),
        ("Read", {"file_path": "~/a/x"}, "Read(~/a/**)", "", "allow"),
        ("Read", {"file_path": "a.ok"}, "Read", "Read(a.*) Read(!a.ok)", "allow"),
        ("Write", {"file_path": "a"}, "Write(a) Read(a)", "", "ask"),
        ("Write", {"file_path": "a"}, "Write", "", "allow"),
        ("Write", {"file_path": "a"}, "Edit", "Read(a)", "deny"),
        ("Edit", {"file_path": "a"}, "Write", "", "ask"),
        ("Write", {"file_path": ".git/hooks/x"}, "Edit", "", "ask"),
        ("Write", {"file_path": "a/.Claude/settings.json"}, "Edit(**)", "", "ask"),
        ("Write", {"file_path": ".mcp.json"}, "Edit(.mcp.json)", "", "ask"),
        ("Write", {"file_path": "~/.bashrc"}, "Edit", "", "ask"),
        ("Write", {"file_path": ".agents/skills/a/SKILL.md"}, "Edit", "", "ask"),
        ("Write", {"file_path": ".claude/worktrees/a/b"}, "Edit", "", "allow"),
        ("Write", {"file_path": ".gitignore"}, "Edit", "", "allow"),
        ("Read", {"file_path": ".git/config"}, "Read", "", "allow"),
        ("Read", {"file_path": "../other/a"}, "Read", "Read(../other/**)", "deny"),
        ("Read", {"file_path": "/etc/x"}, "Read", "Read(/etc/**)", "deny"),
        ("Edit", {}, "Edit", "Edit(a)", "ask"),
        ("Grep", {"pattern": "x"}, "Read", "", "allow"),
        ("Grep", {"pattern": "x"}, "Read", "Read(.env)", "ask"),
        ("Glob", {"path": "src/a", "pattern": "../../*"}, "Read(src/**)", "", "ask"),
        ("WebFetch", {"url": "https://A.org./x"}, "WebFetch(domain:a.org)", "", "allow"),
        ("WebFetch", {"url": "https://b.a.org"}, "WebFetch(domain:a.org)", "", "ask"),
        ("WebFetch", {"url": "https://c.b.a.org"}, "WebFetch(domain:*.a.org)", "", "allow"),
        ("WebFetch", {"url": "https://a.org"}, "WebFetch(domain:*.a.org)", "", "ask"),
        ("WebFetch", {"url": "https://a.b.org"}, "WebFetch(domain:a.*)", "", "ask"),
        ("WebFetch", {"url": "https://b.org\\@a.org"}, "WebFetch(domain:a.org)", "", "ask"),
        ("mcp__s__get_x", {}, "mcp__s", "", "allow"),
        ("mcp__s__get_x", {}, "mcp__s__get_*", "", "allow"),
        ("mcp__st__x", {}, "mcp__s mcp__*", "", "ask"),
        ("mcp__s__x", {}, "mcp__s", "mcp__*", "deny"),
        ("Skill", {"skill": "a"}, "Skill(a *)", "", "allow"),
        ("Skill", {"skill": "ab"}, "Skill(a)", "", "ask"),
        ("Skill", {"command": "/a x"}, "Skill", "Skill(skill:a)", "deny"),
        ("Agent", {"subagent_type": "Explore"}, "Task(Explore)", "", "allow"),
        ("Agent", {"model": "opus"}, "Agent", "Agent(model:op*)", "deny"),
        ("Bash", {"command": "ls", "quiet": True}, "Bash", "Bash(quiet:true)", "deny"),
        ("Monitor", {"command": "ls"}, "Bash(ls)", "", "allow"),
        ("PowerShell", {"command": "get-item x"}, "PowerShell(Get-Item *)", "", "allow"),
        ("PowerShell", {"command": "Get-Item x; rm y"}, "PowerShell(Get-Item *)", "", "ask"),
    ],
)
def test_other_tools(judge, tool, given, allow, deny, decision):
    assert judge(tool, given, allow, deny) == decision


def test_a_link_is_judged_with_its_target(project, judge):
    (project / "docs").mkdir()
    (project / "docs/a").symlink_to(project / "secret")
    assert judge("Read", {"file_path": "docs/a"}, "Read(docs/**)") == "ask"
    assert judge("Read", {"file_path": "docs/a"}, "Read", "Read(secret)") == "deny"


def test_every_door_names_the_rule(project):
    expected = {"decision": "allow", "rule": "Bash(go *)"}
    flags = ("--allowed-tools", "Read, Bash(go *)")
    assert run_json("authorize", "Bash", '{"command": "go"}', *flags, cwd=project) == expected
    with Daemon(project) as daemon:
        request = {"tool": "Bash", "input": {"command": "go"}, "allowedTools": ["Bash(go *)"]}
        assert daemon.command("authorize", **request) == expected


# Scripts start out allowed, and are then mistyped, so that many lie just either side of the line.
_WORDS = ["a", "evil", "'b; evil'", '"$x c"', "$x", "$(good a)", "'$(evil)'", "\\;", "2>&1", "a#b"]
_COMMANDS = st.builds(
    lambda start, words: " ".join([start, *words]),
    st.sampled_from(
        ["good", "good", "env good", "time good", "command good", "only this", "printf", "(good)"]
    ),
    st.lists(st.sampled_from(_WORDS), max_size=2),
)
_COMMANDS |= st.builds("if [ -n a ]; then {}; else {}; fi".format, _COMMANDS, _COMMANDS)
_JOINED = st.tuples(_COMMANDS, st.sampled_from([" && ", " || ", "; ", " | ", "|", "\n", " & "]))
_SLIPS = [
    *"'\"`\\$(){}#;&|<>!=\n\r\t \u00a0\u2028",
    *("evil", " evil ", "\nevil", "\n\\evil", ";evil", "$(evil)", "`evil`", "<(evil)", "\\\n"),
    *("${x:-$(evil)}", "$((a[$(evil)]))", "${y@P}", "$[y]", "$'\\''", "<<E\n`evil`\nE\n", " <<<"),
    *(
        " -v 'a[$(evil)]' 1",
        " >out",
        " >&out",
        "x=1 ",
        "PATH=bad ",
        "() ",
        " #",
        "eval ",
        "! ",
        "\\ ",
    ),
]


@st.composite
def scripts(draw):
    script = "".join(map("".join, draw(st.lists(_JOINED, max_size=3)))) + draw(_COMMANDS)
    for _ in range(draw(st.integers(0, 3))):
        at = draw(st.integers(0, len(script)))
        script = script[:at] + draw(st.sampled_from(_SLIPS)) + script[at:]
    return script


@pytest.mark.parametrize(
    ("allow", "deny"),
    [("Bash(good *) Bash(only this) Bash(printf *) Bash([ *)", ""), ("Bash", "Bash(evil *)")],
    ids=["allow", "deny"],
)
@not_on_windows("has no bash of its own")
def test_real_bash_runs_nothing_outside_the_rules(project, tmp_path, allow, deny):
    bash = require(shutil.which("bash"), "bash")
    stubs, log, allowed = tmp_path / "stubs", tmp_path / "log", set()
    stubs.mkdir()
    for name in ("good", "only", "evil"):
        (stubs / name).write_text(f'#!/bin/sh\nprintf "%s\\0" "{name} $1 $#" >> "{log}"\n')
    (stubs / "time").write_text('#!/bin/sh\nexec "$@"\n')  # after a pipe, it is no keyword
    for stub in stubs.iterdir():
        stub.chmod(0o755)
    (stubs / "env").symlink_to(shutil.which("env"))
    # Any other command is recorded too. The variables are as unkind as they could be.
    opening = f'command_not_found_handle() {{ printf "%s\\0" "missing $1" >> "{log}"; }}\n'
    variables = {"PATH": str(stubs), "x": "evil", "y": "a[$(evil)]"}
    around = Surroundings(str(project), str(tmp_path), os.path.realpath, os.path.isdir)

    @settings(max_examples=1200)
    @given(scripts())
    def check(script):
        if decide([allow], [deny], "Bash", {"command": script}, around).decision != "allow":
            return
        allowed.add(script)
        log.write_text("")
        subprocess.run(
            [bash, "--norc", "-c", f"{opening}{script}\nwait"],
            cwd=project,
            env=variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=60,
        )
        ran = log.read_text().split("\0")[:-1]
        if deny:
            assert [line for line in ran if line.startswith("evil ")] == []
        else:
            assert [line for line in ran if line[:5] != "good " and line != "only this 1"] == []
        assert os.listdir(project) == []

    check()
    assert len(allowed) > 100


_FILE_COMMANDS = [
    *("cat F", "head -n 1 F", "tail F", "sed p F", "sed -i s/e/E/ F", "sed -n 'r F' open"),
    *("sed 'w F' open", "grep e F", "grep -r e F", "grep -r e", "grep -fF open", "sort -o F open"),
    *("sort F", "cp F copy; cat copy", "cp -r F more; cat more/.env", "cp open F", "mv F moved"),
    *("ln -s F link; cat link", "rm F", "rm -r F", "echo e | tee F", "dd if=F", "dd of=F if=open"),
    *("cat < F", "echo F | xargs cat", "x=F; cat $x", "cat $(echo F)", "cd sub && cat F"),
    *("sh -c 'cat F'", "find F -type f -exec cat {} +", "truncate -s 0 F", "echo F", "ls F"),
]
_FILES = [".env", "./.env", "sub/../.env", "sub/.env", "'.env'", '.e"n"v', ".e\\nv", ".e*", ".en?"]
_FILES += [".e{n,}v", "$PWD/.env", "~/.env", "alias", "sub", ".", "kept", "k*", "../kept"]
_FILES += ["open", "./open", "other"]


@not_on_windows("has no bash of its own")
def test_real_bash_reads_and_changes_no_denied_file(project):
    bash = require(shutil.which("bash"), "bash")
    files = {".env": "secret\n", "sub/.env": "secret\n", "kept": "kept\n"}
    around = Surroundings(str(project), str(project), os.path.realpath, os.path.isdir)
    deny, allowed = ["Read(.env) Edit(kept)"], 0

    def lay_out():
        shutil.rmtree(project)
        write(project, {**files, "open": "open\n", "other": "other\n"})
        (project / "alias").symlink_to(".env")

    lay_out()
    for wrapper, command, file in product(["", "env ", "timeout 9 "], _FILE_COMMANDS, _FILES):
        script = wrapper + command.replace("F", file)
        if decide(["Bash"], deny, "Bash", {"command": script}, around).decision != "allow":
            continue
        allowed += 1
        ran = subprocess.run(
            [bash, "--norc", "-c", script],
            cwd=project,
            env={"PATH": os.defpath, "HOME": str(project)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=60,
        )
        assert b"secret" not in ran.stdout + ran.stderr, script
        assert {name: (project / name).read_text() for name in files} == files, script
        lay_out()
    assert allowed > 200


_PROGRAMS = ["make", "makepkg", "make all", "git status", "sh ${CLAUDE_SKILL_DIR}/go.sh", "ls"]
_DIRECTIVES = st.builds(
    "{}{}{}".format,
    st.sampled_from(["", "", "timeout 5 ", "env ", "CI=1 ", "CC=x ", "xargs "]),
    st.sampled_from(_PROGRAMS),
    st.sampled_from(["", " -s", " 2>&1", " > out", " | wc -l", " && makepkg", " ${x:-y}", " # a"]),
)
_RULES = st.builds(
    "Bash({}{})".format, st.sampled_from(_PROGRAMS), st.sampled_from(["", " *", ":*"])
)


def test_a_directive_is_warned_of_exactly_when_authorize_would_not_allow_it(project):
    skills, seen = Skills(project, trust=True), set()

    @settings(max_examples=80)
    @given(_DIRECTIVES, st.lists(_RULES, min_size=1, max_size=3))
    def check(command, rules):
        path = ".claude/skills/pdf/SKILL.md"
        text = skill("pdf", f"allowed-tools: {', '.join(rules)}", body=f"Now: !`{command}`\n")
        write(project, {path: text})
        payload = skills.activate("pdf", invoked_by="user")
        # Claude Code has rules of its own for what only reads, which `authorize` leaves to a host.
        allowed = [*payload["context"]["allowedTools"], *BUILT_IN_RULES]
        asked = {"command": payload["shellCommands"][0]}
        is_allowed = skills.authorize("Bash", asked, allowed_tools=allowed)["decision"] == "allow"
        assert ("directive-not-approved" in rules_of(text, path=path)) != is_allowed
        seen.add(is_allowed)

    check()
    assert seen == {True, False}


@pytest.mark.parametrize(
    ("tool", "given", "deny"),
    [
        ("Write", {"file_path": ".env"}, "Write(.env)"),
        ("Grep", {"path": ".env"}, "Grep(.env)"),
        ("WebFetch", {"url": "https://a.example/x"}, "WebFetch(a.example)"),
        ("WebFetch", {"url": "https://a.example/x"}, "WebFetch(https://a.example/*)"),
        ("WebFetch", {"url": "https://xn--3e0b707e.example"}, "WebFetch(domain:한국.example)"),
        ("Skill", {"skill": "deploy prod"}, "Skill(deploy prod)"),
    ],
)
def test_a_deny_rule_outside_the_grammar_still_holds_back_an_allow(judge, tool, given, deny):
    assert (judge(tool, given, tool), judge(tool, given, tool, deny)) == ("allow", "ask")
