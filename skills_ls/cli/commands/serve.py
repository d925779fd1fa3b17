"""Starting the two servers. Their protocols are slow to import, so that happens only here."""

import gc
from argparse import Namespace

from skills_ls.cli.opening import inputs_of


def language_server(args: Namespace) -> int:
    gc.disable()
    from skills_ls.lsp.server import serve

    gc.freeze()
    gc.enable()
    inputs = inputs_of(args)
    return serve(inputs if args.workspace else inputs._replace(folders=()))
