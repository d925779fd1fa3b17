"""The manual's code runs, and its links and tables are whole."""

import re
import subprocess
import sys

import pytest

from skills_ls.config.schema import settings_schema
from skills_ls.syntax.document import parse
from skills_ls.syntax.references import find_path_references
from tests.support.doors import run
from tests.support.trees import ROOT, write

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"(?s)```{language}\n(.*?)```", text)


def test_the_python_example():
    code = blocks("operations.md", "python")[-1]
    printed = subprocess.check_output([sys.executable, "-X", "utf8", "-c", code], cwd=ROOT).decode()
    assert "- release-notes: " in printed and "ARGUMENTS: v2.1" in printed


def test_the_settings_and_suppression_examples(project):
    [settings], [skill] = blocks("configuration.md", "toml"), blocks("checking.md", "markdown")
    write(project, {"skills-ls.toml": settings, ".agents/skills/pdf/SKILL.md": skill})
    done = run("check", "--target", "codex", cwd=project)
    summary = "Checked 1 skill: no problems. The settings turn off `body-too-long`.\n"
    assert (done.stdout, done.stderr) == (summary, "")


def test_every_setting_is_documented():
    page = (ROOT / "docs/configuration.md").read_text(encoding="utf-8")
    assert [key for key in settings_schema()["properties"] if f"`{key}`" not in page] == []


def test_the_readme_shows_what_the_demo_prints():
    printed = run("check", "fixtures/demo", cwd=ROOT, status=1, env={"COLUMNS": "100"}).stdout
    assert printed in (ROOT / "README.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in find_path_references(parse(page.read_text(encoding="utf-8"))):
        if link.is_link:
            target = page.parent / link.path if link.path else page
            assert target.exists(), link.path
            if link.anchor:
                headings = parse(target.read_text(encoding="utf-8")).body.headings
                assert link.anchor in [heading.anchor for heading in headings], link
