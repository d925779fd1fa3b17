"""Starting the two servers. Their protocols are slow to import, so that happens only here."""

import gc
import os
import shlex
import sys
from argparse import Namespace
from importlib.util import find_spec

from skills_ls.cli.arguments import inputs_of
from skills_ls.cli.terminal import complain

_SDK = "mcp>=2.4,<3"


def language_server(args: Namespace) -> int:
    gc.disable()
    from skills_ls.lsp.server import serve

    gc.freeze()
    gc.enable()
    inputs = inputs_of(args)
    return serve(inputs if args.workspace else inputs._replace(folders=()))


def mcp_server(args: Namespace) -> int:
    inputs = inputs_of(args)
    gc.disable()
    try:
        from skills_ls.mcp.server import serve
    except ImportError as error:
        if (error.name or "").partition(".")[0] != "mcp":
            raise
        complain(f"this command needs the MCP SDK, {_SDK}. Install it with: {_install_command()}")
        return 1
    gc.freeze()
    gc.enable()
    return serve(inputs, args.content_only)


def _install_command() -> str:
    """For this very Python. An environment without pip is most likely one that uv made."""
    python = shlex.quote(sys.executable)
    if os.name == "nt":
        python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    if find_spec("pip"):
        return f'{python} -m pip install "{_SDK}"'
    return f'uv pip install --python {python} "{_SDK}"'
