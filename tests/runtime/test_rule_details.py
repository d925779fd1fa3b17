"""The corners of the permission rules: one case for each word that the code knows."""

import ntpath
import os
from types import SimpleNamespace

import pytest

from skills_ls.permissions.bash import LONGEST_SCRIPT
from skills_ls.permissions.calls import decide
from skills_ls.permissions.files import Surroundings
from tests.support.needs import WINDOWS

AROUND = Surroundings(
    os.path.abspath("/srv/work/project"),
    os.path.abspath("/home/kim"),
    real_path=os.path.normpath,
    is_folder=lambda path: os.path.basename(path) == "folder",
)


def decision(tool, given, allow="", deny=""):
    return decide([allow], [deny], tool, given, AROUND).decision


# What is allowed, what is denied, and the commands that get each decision.
SCRIPTS = [
    ("Bash(go *)", "", {"allow": ["go ".ljust(LONGEST_SCRIPT, "x")], "ask": ["xargs -0 go"]}),
    ("Bash(go *)", "", {"allow": ["timeout -s KILL 5 go"], "ask": ["timeout x go", "nice -z go"]}),
    ("Bash(go *)", "", {"ask": ["timeout", "timeout 5", "nice -n $n go", "/bin/nice go"]}),
    ("Bash(command *)", "", {"allow": ["command -v rm", "command -V rm"]}),
    ("Bash(go *) Bash(pushd *) Read(a)", "", {"allow": ["go < a"], "ask": ["pushd b; go < a"]}),
    ("Bash(go *) Bash(tee *) Edit(a)", "", {"allow": ["go | tee -a a /dev/null"]}),
    ("Bash(go *) Read", "", {"allow": ["go < a"], "ask": ["go < /dev/tcp/a/1", "go < $a"]}),
    ("Bash", "Bash(rm *)", {"deny": ["timeout 5 rm a", "sudo nice /bin/rm a"], "allow": ["go $a"]}),
    ("Bash", "Bash(/bin/rm a)", {"deny": ["'/bin/rm' a"], "ask": ["/bin/rm $a"]}),
    ("Bash", "Bash(/bin/git push *)", {"ask": ["/bin/git push$a", "/bin/git $a"]}),
    ("Bash", "Bash(/bin/git push -f *)", {"ask": ["/bin/git push $a"]}),
    ("Bash", "Bash(git * -f *)", {"ask": ["git push $a"], "allow": ["git push a"]}),
    ("Bash", "Edit(a)", {"ask": ["sh -c 'go'", "eval go", "go a"], "deny": ["go > a", "rm a"]}),
    ("Bash", "Edit(a)", {"allow": ["cat a", "grep b a"], "ask": ["go < $b"]}),
    ("Bash", "Read(a)", {"deny": ["cat a", "go < a"], "allow": ["echo a", "grep b c", "go -r"]}),
    ("Bash", "Read(a)", {"ask": ["go folder", "go --file=a", "go -fa", "go -xyfa", "go b:a"]}),
    ("Bash", "Read(a)", {"ask": ["rg b", "egrep -r b", "grep --recursive b", "xargs go"]}),
    ("Bash", "Read(a)", {"ask": ["grep -d recurse b", "grep --directories=recurse b", "B=a go"]}),
    ("Bash", "Read(a)", {"ask": ["cd b; go"], "allow": ["cd b; echo"]}),
    ("Bash", "Read(a=b)", {"ask": ["go --file=a=b"]}),
    ("Bash", "", {"ask": ["rmdir ..", "rm --recursive $a", "rm -R $a", "rmdir $a", "rm -r *"]}),
    ("Bash", "", {"ask": ["xargs rm -r", "rm -r a*/../..", "rm -r ~kim/a*", "rm -r ../*"]}),
    ("Bash", "", {"ask": ["rm -r ~", "rm /etc", "rm -r ../p*", "rm -r /srv/work/*", "rm *"]}),
    ("Bash", "", {"allow": ["rm -r a/*", "rm $a", "xargs rm", "rm -r a/b*c", "rm -X /etc/a"]}),
    ("Bash", "", {"ask": ["cp -r a/.git/ b", "cp a --target-directory=.git", "touch .gi*"]}),
    ("Bash", "", {"ask": ["install a .git/b -m 755", "cd a; touch b"], "allow": ["touch '.a*'"]}),
    ("Bash", "", {"allow": ["cp -r a b", "cp .git/a b", "cat .git/a"]}),
    (
        "Bash",
        "",
        {"ask": ["cp a b/.git c", "install -v .git/b -m 755 a", "rm a/../*", "rm /etc/*"]},
    ),
    ("Bash", "", {"ask": ["rm -r a*b*/../.."], "allow": ["cp a/.gitX b", "rm -r ../a\\b"]}),
    ("Bash", "", {"allow": ["rm -X $a", "cp -v .git/a b"]}),
    ("Bash", "Read(a)", {"allow": ["grep -X b c"], "ask": ["go < $b"]}),
    ("Bash", "Bash(git push *)", {"ask": ["git -C . push", "git push$a"], "allow": ["git a push"]}),
    ("Bash", "Bash(rm /a/b)", {"deny": ["/bin/rm /a/b"], "allow": ["a=b"]}),
    ("Bash(go *) Bash(tee *) Read", "", {"ask": ["go | tee a", "go 2>/dev/null > a"]}),
    ("Bash(go *) Read", "Read(a)", {"deny": ["cd b; go < a"]}),
    ("Bash(go *)", "", {"ask": ["go $(go a); go ${x:-`rm x`}"], "allow": ["go $(go a); go b"]}),
    ("Bash(go ?) Bash(go [a])", "", {"ask": ["go a"], "allow": ["go ?"]}),
    ("Bash(go *)", "", {"allow": ["timeout -v 5 go"], "ask": ["go; for a in b; do go; done"]}),
    ("Bash(go *)", "", {"ask": ["go a\rb", "go 10>/dev/null", "go >|/dev/null", "{ go; }; go"]}),
    ("Bash(go *)", "", {"ask": ["go a\\\nb", "go a; ! go; go"]}),
    ("Bash(go *)", "", {"ask": ["command -V go"]}),
    ("Bash", "Bash(rm *)", {"allow": ["command -V rm"], "deny": ["command rm a"]}),
    ("Bash", "Bash(env)", {"deny": ["env", "nice env"], "allow": ["nice -n 5 go"]}),
    ("Bash(env)", "Bash(env x*) Read(a)", {"allow": ["env"]}),
    ("Bash(nice)", "", {"allow": ["nice"]}),
    ("Bash", "Bash(git push *)", {"allow": ["-a b push"]}),
    ("Bash", "Bash(a b *)", {"ask": ["a$b"]}),
    ("Bash", "Read(a)", {"ask": ["grep --directories skip b c"], "allow": ["go -x1a"]}),
    ("Bash", "", {"ask": ["rm -r b/a*/.x/../../c", "cp .git/a -v b"], "allow": ["rm -r a/*.?."]}),
    ("Bash(go *)", "", {"ask": ["go \fa", "go a \vb", "go \r\\\na"]}),
    ("Bash", "Bash(a *)", {"ask": ["time b=c d"]}),
    ("Bash(*go*)", "", {"ask": ["time a=go rm", "time a+=go rm"]}),
    ("Bash", "Bash(rm *)", {"ask": ["time a+=b rm c"]}),
    ("Bash", "Bash(go *)", {"allow": ["gofmt $a"], "ask": ["go$a"]}),
    ("Bash", "", {"allow": ["rm -r ~/a", "rm -r ../a/b*"], "ask": ["rm -r ~/a*"]}),
    ("Bash", "", {"ask": ["dd of=.git/hooks/a", "sudo dd if=a of=~/.bashrc", "cd a; dd of=b"]}),
    ("Bash", "", {"allow": ["dd if=.git/a of=b", "cd a; dd if=b of=/dev/null"]}),
    ("Bash", "Edit(a)", {"deny": ["dd if=b of=a"]}),
    ("Bash", "", {"ask": ["curl -fsSLo .git/hooks/a b", "wget -O .mcp.json a", "sort -o.git/a"]}),
    ("Bash", "", {"ask": ["git diff --output=.git/a", "go --out-dir .claude", "go out=.gi*/a"]}),
    ("Bash", "", {"allow": ["go -o a .git", "go --config=.claude/a", "grep -o .git a"]}),
    ("Bash", "", {"allow": ["cd a; kubectl get pods -o json"]}),
]


@pytest.mark.parametrize(("allow", "deny", "commands"), SCRIPTS)
def test_scripts(allow, deny, commands):
    wanted = {command: verdict for verdict, each in commands.items() for command in each}
    assert {each: decision("Bash", {"command": each}, allow, deny) for each in wanted} == wanted


# The tool, its input, what is allowed, what is denied, and the decision.
CALLS = [
    ("Monitor", {"command": "go"}, "Monitor(go)", "", "allow"),
    ("Monitor", {"command": "go"}, "Bash(go)", "", "allow"),
    ("Bash", {"command": "go"}, "Monitor(go)", "", "ask"),
    ("Skill", {"skill": "/a b"}, "Skill(a)", "", "allow"),
    ("Skill", {"command": "a"}, "Skill", "Skill(skill:a)", "deny"),
    ("Skill", {"name": "a"}, "Skill(a)", "Skill(b *)", "allow"),
    ("Skill", {"name": "a"}, "Skill(a)", "Skill(b c)", "ask"),
    ("Skill", {}, "Skill(general-purpose) Skill(X*)", "", "ask"),
    ("Task", {}, "Agent(general-purpose)", "", "allow"),
    ("Agent", {"subagent_type": "a"}, "Agent", "Task(a)", "deny"),
    ("Agent", {"model": "a:b"}, "Agent", "Agent(model:a:b)", "deny"),
    ("Other", {"fast": True}, "Other", "Other(fast:true)", "deny"),
    ("Other", {"fast": False}, "Other", "Other(fast:true)", "allow"),
    ("Other", {"fast": ""}, "Other", "Other(fast)", "ask"),
    ("Other", {}, "Other", "Another()", "allow"),
    ("Bash", {"command": "go"}, "Bash(go)x Bash((go) Bash(go", "", "ask"),
    ("Bash", {"command": "go"}, "Bash", "Bash()", "ask"),
    ("Bash", {"command": "go"}, "Bash", "Bash((a)", "ask"),
    ("Other", {}, "Oth*", "", "ask"),
    ("mcp__a__b", {}, "mcp__a", "", "allow"),
    ("mcp__a__b", {}, "mcp__a__*", "", "allow"),
    ("mcp__a__b__c", {}, "mcp__a__b", "", "ask"),
    ("Other__b", {}, "Other", "", "ask"),
    ("Grep", {}, "Read", "", "allow"),
    ("Grep", {}, "Read(*X)", "", "ask"),
    ("Grep", {}, "Read", "Read(a)", "ask"),
    ("Grep", {"path": "a", "glob": "../b"}, "Read(a)", "", "ask"),
    ("Glob", {"path": "a", "pattern": "/b"}, "Read(a)", "", "ask"),
    ("Glob", {"path": "a", "pattern": "b"}, "Read(a)", "", "allow"),
    ("Glob", {"path": "a", "pattern": "/b"}, "Read", "", "allow"),
    ("Read", {}, "Read", "", "ask"),
    ("Read", {"path": "a", "file_path": "b"}, "Read", "Read(b/c)", "ask"),
    ("Read", {"path": "b/a"}, "Read(~/a) Read(//a)", "", "ask"),
    ("Read", {"path": "~/b/a"}, "Read(~/a)", "", "ask"),
    ("Read", {"path": "/b/a"}, "Read(//a)", "", "ask"),
    ("Read", {"path": "X/a"}, "Read(X/*)", "", "allow"),
    ("Read", {"path": "a"}, "Read", "Read(path:a)", "allow"),
    ("Other", {"fast": None}, "Other", "Other(fast:null)", "allow"),
    ("Edit", {"path": ".claude/worktrees/.git/a"}, "Edit", "", "ask"),
    ("Read", {"path": "a\0"}, "Read", "", "ask"),
    ("Read", {"path": "a"}, "Edit(a)", "", "allow"),
    ("Read", {"path": "a"}, "Read", "Edit(a)", "allow"),
    ("Edit", {"path": "a"}, "Edit", "Read(a)", "deny"),
    ("Write", {"path": "a"}, "Write", "", "allow"),
    ("Write", {"path": "a"}, "Write(a)", "", "ask"),
    ("Write", {"path": "a"}, "Write", "Write(mode:x)", "allow"),
    ("Read", {"path": "a"}, "Read", "Read(*.*) Read(a) Read(!a)", "allow"),
    ("Read", {"path": "a"}, "Read", "Read(/a) Read(!a)", "deny"),
    ("Read", {"path": "~/a"}, "Read", "Read(~/a) Read(!~/a)", "deny"),
    ("Read", {"path": "../a"}, "Read", "Read(../a)", "deny"),
    ("Read", {"path": "/etc/a"}, "Read", "Read(/etc/a)", "deny"),
    ("Read", {"path": "b/a"}, "Read", "Read(./a)", "allow"),
    ("Read", {"path": "c/b/a"}, "Read", "Read(B/a)", "deny"),
    ("Read", {"path": "a/b"}, "Read(./a/*)", "", "allow"),
    ("Read", {"path": "a/b/c"}, "Read(a/*)", "", "ask"),
    ("Read", {"path": "b/c/a/d"}, "Read(**/a/*)", "", "allow"),
    ("WebFetch", {"url": "https://a.org./"}, "WebFetch(domain:A.org.)", "", "allow"),
    ("WebFetch", {"url": "https://b.c.a.org"}, "WebFetch(domain:*.a.org)", "", "allow"),
    ("WebFetch", {"url": "https://b.a.org"}, "WebFetch(domain:*.a.org)", "", "allow"),
    ("WebFetch", {"url": "https://a.org"}, "WebFetch(domain:*.a.org)", "", "ask"),
    ("WebFetch", {"url": "https://a.org"}, "WebFetch(host:a.org) WebFetch(a.org)", "", "ask"),
    ("WebFetch", {"url": "https://a.org"}, "WebFetch", "WebFetch(domain:b.org)", "allow"),
    ("PowerShell", {"command": "Get-Item  a"}, "PowerShell(get-item a)", "", "allow"),
    ("PowerShell", {"command": "a; rm b"}, "PowerShell", "PowerShell(RM *)", "deny"),
    ("PowerShell", {"command": "a; b"}, "PowerShell(a*)", "", "ask"),
]


def test_a_command_that_no_rule_covers_is_named():
    ruling = decide([], [], "Bash", {"command": "nice go a"}, AROUND)
    assert (ruling.decision, [word.text for word in ruling.uncovered]) == ("ask", ["go", "a"])


def test_calls():
    assert [call for call in CALLS if decision(*call[:-1]) != call[-1]] == []


def test_a_project_may_itself_lie_in_a_protected_folder():
    around = AROUND._replace(folder=os.path.abspath("/srv/.claude/project"))
    assert decide(["Edit"], [], "Edit", {"path": "a"}, around).decision == "allow"


def test_a_colon_names_a_stream_only_on_windows():
    assert decision("Read", {"path": "ab:c"}, "Read") == ("ask" if WINDOWS else "allow")


def test_a_rule_holds_in_a_folder_of_any_name():
    around = AROUND._replace(folder=os.path.abspath("/srv/X"))
    assert decide(["Read"], ["Read(./a)"], "Read", {"path": "a"}, around).decision == "deny"


@pytest.mark.parametrize(
    ("home", "path", "wanted"),
    [
        (r"C:\Users\kim", r"D:\open\a", "allow"),
        (r"C:\Users\kim", r"D:\closed\a", "ask"),
        (r"C:\Users\kim", r"D:\open\a:stream", "ask"),
        (r"C:\Users\kim", r"\\host\share\a", "ask"),
        (r"\\host\share\kim", r"\\host\share\a", "allow"),
    ],
)
def test_drives_shares_and_streams_of_windows(monkeypatch, home, path, wanted):
    windows = SimpleNamespace(name="nt", sep="\\", path=ntpath)
    for module in ("permissions.files", "text.paths"):
        monkeypatch.setattr(f"skills_ls.{module}.os", windows)
    around = Surroundings(r"C:\project", home, ntpath.normpath, is_folder=lambda _: False)
    rules = ["Read(//d/open/**)", "Read(//**/share/a)"]
    assert decide(rules, [], "Read", {"path": path}, around).decision == wanted
