import shlex

from tests.sources.making import pack, served
from tests.support.doors import run
from tests.support.repositories import commit
from tests.support.trees import skill, write
from tests.test_docs import blocks


def test_the_pages_settings_and_commands_work(project, home):
    folder = write(home / ".config/skills-ls", {"config.toml": blocks("sources.md", "toml")[0]})
    commit(folder / "team-skills", {"skills/review/SKILL.md": skill("review")})
    pack(folder / "pdf.skill", {"pdf/SKILL.md": skill("pdf")})
    synced, activated = (
        run(*shlex.split(line)[1:], cwd=project).stdout for line in blocks("sources.md", "sh")
    )
    assert (synced.count("Updated: "), list(served(project)[0])) == (2, ["review", "pdf"])
    assert "# Writing and checking skills" in activated
