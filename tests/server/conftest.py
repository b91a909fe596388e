import pytest
from fastapi.testclient import TestClient

from meclear_server.app import create_app
from tests.surfaces import open_service, running, settings_file, upstream  # noqa: F401


@pytest.fixture
def service(open_service):  # noqa: F811
    return open_service(scope="ana")


@pytest.fixture
def connect():
    return lambda service: TestClient(create_app(service), "http://localhost")


@pytest.fixture
def client(service, connect):
    return connect(service)


@pytest.fixture
def url(service):
    with running(create_app(service), service) as address:
        yield address
