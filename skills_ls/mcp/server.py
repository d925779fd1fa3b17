"""Wires the handlers to the SDK's server, and serves one client over stdio."""

import asyncio
import logging
import os
import signal
from functools import partial
from typing import Any

from mcp import types
from mcp.server import ServerRequestContext, apply_extensions
from mcp.server.lowlevel import NotificationOptions, Server
from mcp.server.request_state import RequestStateBoundary, RequestStateSecurity
from mcp.server.stdio import stdio_server
from mcp.server.subscriptions import ListenHandler

from skills_ls import __version__
from skills_ls.disk.inputs import Inputs
from skills_ls.mcp import prompts, resources, tools
from skills_ls.mcp.changes import Announcer
from skills_ls.mcp.extension import skills_extension
from skills_ls.mcp.session import Session

_APPROVAL_SECONDS = 3600


class _Server(Server):
    """We announce changed lists only. The SDK would also promise news of each resource."""

    def get_capabilities(self, *args: Any, **kwargs: Any) -> types.ServerCapabilities:
        capabilities = super().get_capabilities(*args, **kwargs)
        if capabilities.resources:
            capabilities.resources.subscribe = False
        return capabilities


def serve(inputs: Inputs, content_only: bool) -> int:
    logging.basicConfig(format="skills-ls: %(message)s", level=logging.WARNING)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # cancelling would wait for the read of stdin
    asyncio.run(_serve(inputs, content_only))
    return 0


async def _serve(inputs: Inputs, content_only: bool) -> None:
    announcer = Announcer()
    session = Session(inputs._replace(library=()), announcer, content_only)
    server = _build_server(session, announcer)
    changing = NotificationOptions(prompts_changed=True, resources_changed=True, tools_changed=True)
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options(changing))
    os._exit(0)  # input has closed; do not wait for a job that nobody will read


def _build_server(session: Session, announcer: Announcer) -> Server:
    server = _Server(
        "skills-ls",
        version=__version__,
        instructions=tools.INSTRUCTIONS,
        on_list_tools=partial(tools.list_tools, session),
        on_call_tool=partial(tools.call_tool, session),
        on_list_prompts=partial(prompts.list_prompts, session),
        on_get_prompt=partial(prompts.get_prompt, session),
        on_list_resources=partial(resources.list_resources, session),
        on_list_resource_templates=resources.list_templates,
        on_read_resource=partial(resources.read_resource, session),
        on_subscriptions_listen=partial(_listen, ListenHandler(announcer.bus)),
    )
    # The state of a question decides an approval, so the specification wants it sealed.
    sealing = RequestStateSecurity.ephemeral(ttl=_APPROVAL_SECONDS)
    server.middleware.append(RequestStateBoundary(sealing, default_audience=server.name))
    server.add_notification_handler(
        "notifications/initialized", types.NotificationParams, announcer.initialized
    )
    apply_extensions(server, [skills_extension(session)])
    return server


async def _listen(
    handler: ListenHandler,
    context: ServerRequestContext,
    params: types.SubscriptionsListenRequestParams,
) -> types.SubscriptionsListenResult:
    params.notifications.resource_subscriptions = None  # so that none is acknowledged
    return await handler(context, params)
