import pytest

from tests.providers.claude import Anthropic, Bedrock
from tests.providers.gemini import Gemini
from tests.providers.gpt import Chained, Chat, Responses


@pytest.fixture(params=[Chat, Responses, Chained, Anthropic, Gemini, Bedrock])
def api(request, monkeypatch):
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    with request.param().serving() as mock:
        yield mock


@pytest.fixture
def model(api):
    return api.model()
