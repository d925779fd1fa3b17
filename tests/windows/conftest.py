import pytest

from tests.support.needs import WINDOWS

collect_ignore_glob = [] if WINDOWS else ["test_*.py"]  # `.ci/windows` runs them under Wine


@pytest.fixture
def project(tmp_path):
    folder = tmp_path.resolve() / "내 문서" / "Work #1"
    (folder / ".git").mkdir(parents=True)
    return folder
