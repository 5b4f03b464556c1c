"""Routes, models and executors follow from the registry's declarations."""

from copy import replace

import pytest
from pydantic import Field
from starlette.testclient import TestClient

import argxai
from argxai.api.app import create_app
from argxai.api.service import select_execution_cost
from argxai.api.settings import ServiceSettings
from argxai.dialogue import why
from argxai.options import ExplainOptions
from argxai.registry import MOVES
from argxai.schema.base import Schema
from argxai.schema.dialogue import MAX_CHALLENGES, DialogueResponse
from support.problems import assert_problem_response

CASE = {"findings": {"sweating": "present"}}


class RepeatParameters(Schema):
    count: int = Field(default=2, ge=1)


class RepeatResponse(DialogueResponse):
    count: int


def build_repeat_response(components, case, options, request):
    response = why.build_why_response(components, case, options, why.WhyParameters())
    return RepeatResponse(text=response.text, sentences=[], explanation=response.explanation, count=request.count)


def test_registered_move_gets_a_documented_route(monkeypatch):
    move = replace(
        why.MOVE,
        name="say-again",
        request_type=RepeatParameters,
        response_type=RepeatResponse,
        respond=build_repeat_response,
    )
    monkeypatch.setitem(MOVES._builtins, move.name, move)
    monkeypatch.setattr(MOVES, "_extensions", {})
    app = create_app(ServiceSettings(only=["tloc"]))
    client, path = TestClient(app, base_url="http://localhost"), "/v1/packs/tloc/say-again"

    assert client.post(path, json=CASE).json()["count"] == 2
    result = client.post(path, json=CASE | {"count": 3, "include": ["svg"]}).json()
    assert result["count"] == 3 and "<svg" in result["renderings"]["svg"]
    assert_problem_response(client.post(path, json=CASE | {"count": 0}), 422, "count")
    document = app.openapi()
    assert document["paths"]["/v1/packs/{pack}/say-again"]["post"]["operationId"] == "say_again"
    schemas = document["components"]["schemas"]
    assert {"count", "include", *ExplainOptions.model_fields} - schemas["SayAgainRequest"]["properties"].keys() == {
        "options"
    }
    assert {"count", "renderings"} <= schemas["RepeatAnswer"]["properties"].keys()


@pytest.mark.parametrize(
    ("route", "fields", "field"),
    [
        ("why", {"options": {"exclusion": {"limit": 1}}}, "options"),
        ("why", {"challenges": [{"finding": "sweating"}] * (MAX_CHALLENGES + 1)}, "challenges"),
        ("why", {"outside": [{}] * 11}, "outside"),
        ("challenge", {}, "challenges"),
        ("challenge", {"challenges": [{"finding": "sweating"}] * (MAX_CHALLENGES + 1)}, "challenges"),
        ("report", {}, "format"),
    ],
)
def test_generated_model_enforces_rest_limits(client, route, fields, field):
    assert_problem_response(client.post(f"/v1/packs/tloc/{route}", json=CASE | fields), 422, field)


def test_positions_accepts_include(client, tloc):
    result = client.post("/v1/packs/tloc/positions", json=CASE | {"include": ["svg"]}).json()
    assert "<svg" in result.pop("renderings")["svg"]
    assert result == tloc.positions(CASE).model_dump(mode="json")


def test_highest_cost_selects_the_executor(tloc):
    assert select_execution_cost(tloc) == "inline"
    assert select_execution_cost(tloc, "inline", "thread") == "thread"
    assert select_execution_cost(argxai.load_pack("murmur"), "inline") == "process"


def test_findings_family_with_process_cost_runs_in_a_worker(tloc):
    app = create_app(ServiceSettings(only=["tloc"]))
    service = app.state.service
    service.packs["tloc"].family = replace(tloc.family, cost="process")
    service.inline_executor = service.thread_executor = None
    with TestClient(app, base_url="http://localhost") as client:
        assert client.post("/v1/packs/tloc/why", json=CASE).text == tloc.why(CASE).model_dump_json()
        response = {"resourceType": "QuestionnaireResponse", "status": "completed"}
        assert client.post("/v1/packs/tloc/fhir/risk-assessment", json=response).is_success
