import http.client
import socket
import threading
from urllib.parse import urlsplit

import pytest

from shapeseek import ShapeseekError
from shapeseek.indexer.results import IndexReport
from shapeseek.webui import server
from shapeseek.webui.background import BackgroundIndexer
from shapeseek.webui.visit import from_token, to_token


def handshake(url: str, **headers: str) -> int:
    upgrade = {
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Key": "A" * 22 + "==",
    }
    connection = http.client.HTTPConnection(urlsplit(url).netloc)
    connection.request("GET", "/_stcore/stream", headers=upgrade | headers)
    status = connection.getresponse().status
    connection.close()
    return status


def test_it_listens_on_this_machine_and_answers_only_its_own_pages(url):
    assert urlsplit(url).hostname == "127.0.0.1"
    assert handshake(url, Origin=url) == 101
    assert handshake(url, Origin="http://localhost:1") == 403
    assert handshake(url, Origin="http://other.test", Host="other.test") == 403


@pytest.mark.parametrize(
    ("host", "asked", "writable"),
    [
        ("127.0.0.1", None, True),
        ("0.0.0.0", None, False),
        ("0.0.0.0", True, True),
        ("127.0.0.1", False, False),
    ],
)
def test_other_machines_get_a_read_only_app_unless_the_owner_says(
    host, asked, writable, library, monkeypatch
):
    class Unbound(socket.socket):
        def getsockname(self):
            return host, server.USUAL_PORT

    def stop(workspace):
        raise ShapeseekError(f"writable: {workspace.writable}")

    settings = {}
    monkeypatch.setattr(server, "_listen", lambda *_: Unbound())
    monkeypatch.setattr(server, "load_config_options", settings.update)
    monkeypatch.setattr(server, "entry_point", stop)
    with pytest.raises(ShapeseekError, match=f"writable: {writable}"):
        server.serve(library, host=host, writable=asked, on_ready=print)
    assert settings["browser.gatherUsageStats"] is False


def test_a_port_in_use_gets_a_sentence(library):
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(ShapeseekError, match="Choose another"),
    ):
        server.serve(library, port=taken.getsockname()[1], on_ready=print)


def test_searches_answer_while_indexing_runs_and_it_can_be_stopped(library, models, stand_in, monkeypatch):
    library.index(models / "1.ply")
    analyse, started, go_on = stand_in.analyse, threading.Event(), threading.Event()

    def held_up(*arguments, **options):
        started.set()
        go_on.wait()
        return analyse(*arguments, **options)

    monkeypatch.setattr(stand_in, "analyse", held_up)
    indexer = BackgroundIndexer(library)
    indexer.start(str(models))
    try:
        assert started.wait(120)
        assert library.search("red")[0].path == str(models / "1.ply")
        with pytest.raises(ShapeseekError, match="Another folder"):
            indexer.start()
        indexer.stop()
    finally:
        go_on.set()
    indexer.wait()
    assert indexer.outcome.reason.startswith("Stopped.")

    indexer.start()
    indexer.wait()
    assert isinstance(indexer.outcome, IndexReport) and library.count() == 3


@pytest.mark.parametrize("path", ["/a b/pack.zip!/é.obj", "/100%25?&#.stl", "/not-utf8-\udcff.ply"])
def test_any_path_survives_the_trip_to_the_browser(path):
    assert from_token(to_token(path).encode("ascii").decode()) == path
