"""Schemathesis sends what the OpenAPI document allows, and what it forbids, to every route."""

import os
from collections import Counter
from contextlib import suppress
from unittest import SkipTest

import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable

from tests.fakes import CORRECTION, QUESTION, seed

# Forbidden requests are slow to make up, so only a longer run has them.
EXAMPLES = int(os.environ.get("MECLEAR_TEST_EXAMPLES", "3"))
MODES = list(schemathesis.GenerationMode)[: 2 if EXAMPLES > 3 else 1]
CHECKS = ("not_a_server_error", "response_schema_conformance", "content_type_conformance")


def test_no_request_gets_a_5xx(service, url, app_for):
    ids = seed(service.guard)
    answer = service.answer(QUESTION, "ana")
    known = {
        "memories": ids["false"],
        "answers": answer.id,
        "repairs": service.guard.propose(answer, scope="ana", correction=CORRECTION).id,
        "corrections": service.guard.correct(CORRECTION, scope="ana", policy="propose").id,
        "receipts": service.guard.erase([ids["cat"]], scope="ana").id,
    }
    document = app_for(service).openapi()
    schema = schemathesis.openapi.from_dict(document)
    checks = [getattr(schemathesis.checks, name) for name in CHECKS]
    statuses, served = Counter(), set()

    for operation in (result.ok() for result in schema.get_all_operations()):
        for mode in MODES:

            @settings(
                max_examples=EXAMPLES,
                phases=[Phase.generate],
                suppress_health_check=list(HealthCheck),
            )
            @given(operation.as_strategy(generation_mode=mode), st.booleans())
            def attempt(case, real):
                if real and "id" in case.path_parameters:  # A random id would only reach a 404.
                    case.path_parameters["id"] = known[case.path.split("/")[1]]
                    case.query = {}
                status = case.call_and_validate(base_url=url, checks=checks).status_code
                statuses[status] += 1
                if status == 200:
                    served.add(case.operation.label)

            with suppress(Unsatisfiable, SkipTest):  # A route with no input has no invalid one.
                attempt()
    print(f"Requests by status: {dict(statuses)}")
    assert len(served) > len(document["paths"]) / 2
