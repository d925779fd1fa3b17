"""Which links a scan of someone else's files follows."""

import os

import pytest

from skills_ls.disk.boundary import draw_boundary, leaves
from skills_ls.disk.environment import Environment
from skills_ls.index.boundary import UNBOUNDED, Boundary


def whole(path):
    return os.path.abspath(f"/{path}")


@pytest.mark.parametrize(
    ("link", "target", "is_followed"),
    [
        ("repo/given/a", "repo/given/b", True),
        ("repo/given/a", "repo/b", False),
        ("repo/a", "repo/b", True),
        ("repo/a", "private", False),
        ("elsewhere/a", "private", True),
        ("repo/own", "private", True),
        ("repo/own/a", "private", True),
        ("repo/own/a/b", "private", False),
    ],
)
def test_a_link_stays_in_the_paths_given_or_its_project_unless_it_is_the_users(
    link, target, is_followed
):
    boundary = Boundary((whole("repo/given"),), (whole("repo"),), (whole("repo/own"),))
    assert boundary.lets_scan_follow(whole(link), whole(target)) == is_followed


@pytest.mark.parametrize("root", [".claude/skills", ".claude/commands"])
def test_the_users_own_links_widen_the_boundary_only_when_asked_about(home, project, root):
    (home / root).mkdir(parents=True)
    (link := home / root / "a").symlink_to(project)
    for asked, is_out in [(home, False), (home / "other", True)]:
        boundary = draw_boundary([str(asked)], [], Environment.current())
        assert leaves(boundary, str(link)) == is_out
        assert not leaves(boundary, str(project))
    assert not leaves(UNBOUNDED, str(link))


def test_a_root_that_is_a_link_to_no_folder_widens_nothing(home, project):
    (home / ".claude").mkdir()
    (project / "private.txt").write_text("")
    (root := home / ".claude/skills").symlink_to(project / "private.txt")
    assert leaves(draw_boundary([str(home)], [], Environment.current()), str(root))
