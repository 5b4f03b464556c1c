import pytest

from support.server import run_server


@pytest.fixture(scope="session")
def server():
    """A server with the built-in packs and the default settings."""
    with run_server() as server_process:
        yield server_process


@pytest.fixture(scope="session")
def client(server):
    return server.client
