import pytest
from fastapi.testclient import TestClient

from meclear_server.app import create_app
from tests.surfaces import empty_ledger, open_service, running, settings_file, upstream  # noqa: F401


@pytest.fixture(scope="session")
def app_for():
    """Building the routes is slow, so one app serves each test's service in turn."""
    apps = {}

    def app(service):
        hosts = tuple(service.settings.allowed_hosts)
        apps[hosts] = apps.get(hosts) or create_app(service)
        apps[hosts].state.service = service
        return apps[hosts]

    return app


@pytest.fixture
def service(open_service):  # noqa: F811
    return open_service(scope="ana")


@pytest.fixture
def connect(app_for):
    return lambda service: TestClient(app_for(service), "http://localhost")


@pytest.fixture
def client(service, connect):
    return connect(service)


@pytest.fixture
def url(service, app_for):
    with running(app_for(service), service) as address:
        yield address
