"""Runs one scenario in the real CodeCompanion, CopilotChat.nvim and avante.nvim."""

import argparse
import os
import sys
from pathlib import Path

import pytest

parser = argparse.ArgumentParser(prog="python -m tests.oracle.neovim_hosts", description=__doc__)
parser.add_argument(
    "plugins",
    type=Path,
    help="a folder with clones of codecompanion.nvim, CopilotChat.nvim, avante.nvim, plenary.nvim"
    " and nui.nvim",
)
options, rest = parser.parse_known_args()
os.environ["NEOVIM_PLUGINS"] = str(options.plugins.resolve())
sys.exit(pytest.main([str(Path(__file__).with_name("scenario.py")), *rest]))
