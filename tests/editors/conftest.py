import pytest

from tests.editors.neovim import Neovim
from tests.support.doors import run


@pytest.fixture
def project(tmp_path):
    folder = tmp_path.resolve() / "내 project"
    (folder / ".git").mkdir(parents=True)
    return folder


@pytest.fixture
def trusted(project):
    run("trust", cwd=project)
    return project


@pytest.fixture
def start(home):
    """Starts a Neovim. A Lua error in it, even one in a callback, fails the test."""
    started = []

    def start(*args, **options):
        started.append(Neovim(*args, **options))
        return started[-1]

    yield start
    for nvim in started:
        try:
            assert "stack traceback" not in nvim.lua("return vim.fn.execute('messages')")
        finally:
            nvim.close()
