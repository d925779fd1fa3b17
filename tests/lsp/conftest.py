from functools import cache

import pytest
import pytest_lsp
from lsprotocol import types
from pygls.protocol import default_converter
from pytest_lsp.client import register_lsp_features

from tests.support.doors import COMMAND
from tests.support.editor import Editor
from tests.support.forks import in_a_fork

capabilities_of = cache(pytest_lsp.client_capabilities)


@cache
def shared_converter():
    """A converter compiles code for each type that it meets, which takes longer than most tests."""
    converter = default_converter()
    # lsprotocol takes an action that has a command for a bare command, which we never send.
    converter.register_structure_hook(
        types.Command | types.CodeAction,
        lambda data, _: converter.structure(data, types.CodeAction),
    )
    return converter


@pytest.fixture(params=["visual-studio-code", "neovim"])
async def editor(request, project):
    client = pytest_lsp.LanguageClient(converter_factory=shared_converter)
    register_lsp_features(client)
    for method in (types.CLIENT_REGISTER_CAPABILITY, types.WORKSPACE_CODE_LENS_REFRESH):
        client.feature(method)(lambda params: None)
    await client.start_io(*COMMAND, **in_a_fork())
    params = types.InitializeParams(
        capabilities=capabilities_of(request.param),
        workspace_folders=[types.WorkspaceFolder(project.as_uri(), "project")],
        initialization_options={"trustedFolders": [str(project)]},
    )
    result = await client.initialize_session(params)
    yield Editor(client, project, result.capabilities.position_encoding)
    await client.shutdown_session()
    await client.stop()
