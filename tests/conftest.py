import gc
import json
import lzma
import os
import tarfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from skills_ls import Skills
from tests.support.needs import WINDOWS, can_link, require
from tests.support.trees import ROOT

CORPUS = Path(os.environ.get("SKILLS_CORPUS") or ROOT.parent / "shared" / "corpus")

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """A folder of public skills, by repository. Copy it before you change it."""
    archive = CORPUS / "skills.tar.xz"
    require(archive.is_file(), "the corpus: set SKILLS_CORPUS to its folder")
    folder = tmp_path_factory.mktemp("public")
    with tarfile.open(archive) as tar:
        tar.extractall(folder, filter="data")
    return folder / "corpus"


@pytest.fixture(scope="session")
def corpus_verdicts(corpus):
    """What each real loader made of each skill: `{path, loaders}` rows."""
    with lzma.open(CORPUS / "verdicts.jsonl.xz", "rt", encoding="utf-8") as rows:
        return [json.loads(row) for row in rows]


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """An empty home directory, so that no test meets the developer's own skills or settings."""
    folder = tmp_path_factory.mktemp("home").resolve()
    for name in list(os.environ):
        if name.startswith(("XDG_", "CLAUDE_", "CODEX_", "COPILOT_", "GEMINI_", "SKILLS_LS_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    monkeypatch.setenv("SKILLS_LS_CONFIG_DIR", str(folder / ".config" / "skills-ls"))
    monkeypatch.setenv("SKILLS_LS_DATA_DIR", str(folder / ".local" / "share" / "skills-ls"))
    monkeypatch.setenv("SKILLS_LS_RAISE", "1")
    return folder


@pytest.fixture
def fresh_processes(monkeypatch):
    """Starts the program as a user does, where other tests fork it."""
    monkeypatch.setenv("SKILLS_FRESH", "1")


def pytest_configure(config):
    config.addinivalue_line("markers", "large_imports: imports an SDK as it runs, so it runs last")


def pytest_collection_modifyitems(items):
    """The SDKs take 100 MB, and the larger this process is, the longer each fork of it takes."""
    items.sort(key=lambda item: bool(item.get_closest_marker("large_imports")))


def pytest_collection_finish():
    """What is imported by now stays, so the collector need not visit it again and again."""
    gc.freeze()
    gc.set_threshold(50_000)


class NoLinks(OSError):
    pass


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(call):
    """Where links cannot be made, a test is skipped when it comes to its first."""
    report = yield
    if call.excinfo and call.excinfo.errisinstance(NoLinks):
        report.outcome = "skipped"
        report.longrepr = (__file__, 0, "Skipped: this Windows makes no symbolic links")
    return report


@pytest.fixture(autouse=WINDOWS)
def links_on_windows(monkeypatch):
    def symlink_to(path, target, target_is_directory=False):
        if not can_link():
            raise NoLinks
        # Windows follows no forward slash in a link.
        os.symlink(os.path.normpath(target), path, target_is_directory)

    monkeypatch.setattr(Path, "symlink_to", symlink_to)


@pytest.fixture
def project(tmp_path):
    """An empty workspace folder."""
    folder = tmp_path.resolve() / "project"
    folder.mkdir()
    return folder


@pytest.fixture
def skills(project):
    """The Python door, on the trusted project."""
    return Skills(project, trust=True)
