import pytest

from tests.support.bodies import findings, underlined
from tests.support.needs import not_on_windows
from tests.support.trees import skill, write

LEAVES, ABSOLUTE = "link-leaves-skill", "absolute-path"
MODE, UNUSED = "script-not-executable", "resource-unused"
PUBLISHED = "skills/pdf/SKILL.md"


def test_a_link_out_of_the_skill_is_reported_though_the_file_exists():
    def add_shared(folder):
        write(folder, {"../../shared/x.md": ""})

    (seen,) = findings(
        LEAVES, "[x](../../shared/x.md) [y](../../shared/x.md)", prepare=add_shared, path=PUBLISHED
    )
    assert (seen.underlined, seen.severity, seen.fixes) == ("../../shared/x.md", "info", {})


@pytest.mark.parametrize(
    ("body", "fixed"),
    [
        ("See [charts](../charts/SKILL.md).", "See `charts`."),
        ("See [Axes](../charts/SKILL.md#axes).", "See Axes (the `charts` skill)."),
        ("See [it](../pdf/forms.md).", "See [it](forms.md)."),
        ("See [it](../forms.md).", "See [it](forms.md)."),
    ],
)
def test_a_link_out_of_the_skill_is_fixed(body, fixed):
    (seen,) = findings(LEAVES, body, "forms.md", path=PUBLISHED)
    assert list(seen.fixes.values()) == [fixed]


@pytest.mark.parametrize(("link", "target"), [("docs", "shared"), ("docs/a.md", "shared/a.md")])
def test_a_symbolic_link_out_of_the_skill_is_reported(link, target):
    def add_link(folder):
        write(folder.parent, {"shared/a.md": ""})
        (folder / link).parent.mkdir(exist_ok=True)
        (folder / link).symlink_to(folder.parent / target)

    assert underlined(LEAVES, "Read [it](docs/a.md), docs/a.md.", prepare=add_link) == ["docs/a.md"]


def test_paths_that_stay_inside_or_are_not_links_do_not_leave():
    assert findings(LEAVES, "[a](docs/../forms.md), `cat ../notes.md`", "forms.md") == []


def test_a_nested_skill_may_link_within_the_one_around_it():
    def add_outer(folder):
        write(folder.parent, {"SKILL.md": skill("office")})

    body = "[a](../notes.md) [b](../../notes.md)"
    path = "skills/office/pdf/SKILL.md"
    assert underlined(LEAVES, body, path=path, prepare=add_outer) == ["../../notes.md"]


@pytest.mark.parametrize(
    ("body", "fixed"),
    [
        ("`python /Users/kim/work/pdf/scripts/go.py`", "`python scripts/go.py`"),
        ("~/.claude/skills/pdf/scripts/go.py를 실행한다.", "scripts/go.py를 실행한다."),
        ("```\n$HOME/.codex/skills/pdf/go.sh\n```", "```\n./go.sh\n```"),
        ("Read /home/minsu/a.md and /home/minsu/b.md.", "Read ~/a.md and ~/b.md."),
        ('Run `cat "/Users/kim/a.md"`.', None),
        ("Read C:\\Users\\kim\\a.md.", None),
    ],
)
def test_an_absolute_path_is_one_finding(body, fixed):
    (seen,) = findings(ABSOLUTE, body, "scripts/go.py" if "go.py" in body else "go.sh")
    assert next(iter(seen.fixes.values()), None) == fixed


@pytest.mark.parametrize(
    "body",
    [
        "Read /Users/you/a.md, /home/user/b.md, /home/runner/c.md and /Users/<name>/d.md.",
        "Open https://example.com/home/kim/a and GET /api/Users/kim/profile.",
        "Data is in /home/postgres/data. Call GET /Users/kim/groups, or the route /home/feed/a.",
        "Give a full path, e.g. `/Users/kim/form.pdf`.",
        "Keep notes in `~/.claude/skills/pdf/notes.md` and settings in `~/.config/pdf/a.toml`.",
        "Run `python /path/to/skills/pdf/scripts/go.py`.",
        "Get https://example.com/skills/pdf/scripts/go.py.",
        "```sh\ncp go.py ~/.claude/skills/pdf/scripts/go.py\n```",
    ],
)
def test_other_absolute_paths_are_fine(body):
    assert findings(ABSOLUTE, f"{body}\n\nSee scripts/go.py.", "scripts/go.py") == []


@not_on_windows("has no execute bit")
@pytest.mark.parametrize(
    "body",
    [
        "Run `./scripts/go.sh`.",
        "Run `scripts/go.sh` first.",
        "Run ./scripts/go.sh first.",
        "Use `{baseDir}/scripts/go.sh form.pdf`.",
        "```sh\nscripts/go.sh\n./scripts/go.sh again\n```",
        '```\nls | "${CLAUDE_SKILL_DIR}/scripts/go.sh"\n```',
        "```console\n$ DEBUG=1 ./scripts/go now\n```",
        "`./scripts/go.sh`를 실행하세요.",
        "다음을 실행하세요: `./scripts/go.sh`",
    ],
)
def test_a_script_run_directly_needs_the_execute_bit(body):
    def make_executable(folder):
        for script in (folder / "scripts").iterdir():
            script.chmod(0o755)

    files = "scripts/go.sh", "scripts/go"
    assert len(findings(MODE, body, *files)) == 1
    assert findings(MODE, body, *files, prepare=make_executable) == []


@pytest.mark.parametrize(
    "body",
    [
        "Run `bash scripts/go.sh now` or `source ./scripts/go.sh`.",
        "- `scripts/go.sh` - fills in a form",
        "Run `scripts/go.py`.",
        "```\nscripts/go.sh   # fills in a form\n```",
        "```sh\nbash \\\n  ./scripts/go.sh\n```",
        "```sh\nchmod +x scripts/*.sh\n./scripts/go.sh\n```",
    ],
)
def test_a_script_that_is_not_run_directly_needs_no_bit(body):
    assert findings(MODE, body, "scripts/go.sh", "scripts/go.py") == []


def test_unused_files_are_one_finding():
    files = [f"references/{name}.md" for name in "abcdef"]
    (seen,) = findings(UNUSED, "# Forms\n\nRead references/a.md.", *files)
    assert seen.underlined == "# Forms"
    assert seen.message == (
        "The body never mentions `references/b.md`, `references/c.md`, `references/d.md` or 2 more"
    )


@pytest.mark.parametrize(
    ("body", "files"),
    [
        ("Pick a guide from `references/`.", ["references/a.md"]),
        ("Read `references/form-<kind>.md`.", ["references/form-tax.md"]),
        ("Read the tax-forms guide.", ["references/tax-forms.md"]),
        ("Run scripts/go.py.", ["scripts/go.py", "scripts/lib.py", "assets/a.png"]),
        ("Follow guide.md.", ["guide.md", "references/a.md"]),
        ("Read references/index.md.", ["references/index.md", "references/a.md"]),
        ("Fill it in.", ["LICENSE", "tests/a.py", "assets/.keep", "scripts/README.md"]),
    ],
)
def test_files_that_the_model_can_reach_are_not_unused(body, files):
    assert findings(UNUSED, body, *files) == []


def test_a_mistyped_path_is_not_also_an_unused_file():
    body = "Read references/ap.md."
    assert findings(UNUSED, body, "references/api.md", also=["file-not-found"]) == []
