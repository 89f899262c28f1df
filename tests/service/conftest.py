import pytest

from tests.service.servers import Server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("service") / "runs") as started:
        yield started


@pytest.fixture(scope="session")
def done(server):
    """The id of a finished run."""
    run = server.finished(server.accepted())
    assert run["state"] == "done", run["error"]
    return run["id"]
