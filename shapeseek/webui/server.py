"""Serving the app: where it listens, whom it answers, and how Streamlit is set up."""

import ipaddress
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing, suppress
from urllib.parse import urlsplit

import streamlit as st
import uvicorn
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose
from streamlit.web.bootstrap import load_config_options

from shapeseek.errors import ShapeseekError
from shapeseek.library import Library
from shapeseek.webui.app import apologise, entry_point
from shapeseek.webui.workspace import Workspace

USUAL_PORT = 8501

_SETTINGS = {
    "browser.gatherUsageStats": False,
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "client.toolbarMode": "viewer",
    "client.disableDataExport": True,  # Streamlit's own CSV would let a file's name become a formula
    "runner.postScriptGC": False,  # with the model loaded, a collection takes longer than a search
    "server.enableAgentApi": False,
    "server.fileWatcherType": "none",
    "server.headless": True,
    "theme.baseRadius": "0.6rem",
    "theme.metricValueFontSize": "1.7rem",
    "theme.paddingTop": "1.2rem",
    "theme.light.primaryColor": "#5451e0",
    "theme.light.secondaryBackgroundColor": "#f1f2f6",
    "theme.light.textColor": "#1d1f2b",
    "theme.dark.primaryColor": "#7375f5",
    "theme.dark.backgroundColor": "#12131a",
    "theme.dark.secondaryBackgroundColor": "#22242f",
}


def serve(
    library: Library,
    *,
    host: str = "127.0.0.1",
    port: int | None = None,
    writable: bool | None = None,
    on_ready: Callable[[str, bool], object],
) -> None:
    """Run until interrupted. `on_ready` gets the URL, and whether visitors may change the library."""
    with closing(_listen(host, port)) as listener:
        address = ipaddress.ip_address(listener.getsockname()[0])
        port = listener.getsockname()[1]
        name = "localhost" if address.is_unspecified else _as_in_url(host)
        reach = _private_settings(host) if address.is_loopback else {"server.maxUploadSize": 200}
        load_config_options(_SETTINGS | reach | {"server.address": host, "server.port": port})
        workspace = Workspace(library, writable=address.is_loopback if writable is None else writable)

        @asynccontextmanager
        async def lifespan(_: st.App) -> AsyncIterator[None]:
            workspace.warm_up()
            on_ready(f"http://{name}:{port}", workspace.writable)
            yield

        app = st.App(
            entry_point(workspace),
            lifespan=lifespan,
            middleware=[Middleware(_SameOriginOnly)],
            on_script_error=apologise,
        )
        config = uvicorn.Config(
            app, log_level="error", ws_per_message_deflate=False, timeout_graceful_shutdown=2
        )
        with closing(workspace), suppress(KeyboardInterrupt):
            uvicorn.Server(config).run(sockets=[listener])


def _as_in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _private_settings(host: str) -> dict[str, object]:
    # A page on the web can make its own name lead to 127.0.0.1, but cannot send ours as the Host.
    return {"server.allowedHosts": ["localhost", "127.0.0.1", "::1", host], "server.maxUploadSize": 2000}


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if port is None:
        with suppress(OSError):
            return socket.create_server((host, USUAL_PORT), family=family)
    try:
        return socket.create_server((host, port or 0), family=family)
    except OSError as error:
        reason = (error.strerror or str(error)).partition(" (")[0]
        raise ShapeseekError(
            f"The app cannot listen on {host}, port {port or USUAL_PORT}: {reason}. "
            "Choose another --host or --port."
        ) from None


class _SameOriginOnly:
    """Streamlit would let in any page on localhost, and ask the internet for this machine's address."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self._app
        if scope["type"] == "websocket":
            headers = Headers(scope=scope)
            if "origin" in headers and urlsplit(headers["origin"]).netloc != headers.get("host"):
                answer = WebSocketClose()
        await answer(scope, receive, send)
