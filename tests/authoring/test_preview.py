from concurrent.futures import ThreadPoolExecutor

import pytest

from support.server import run_server

FINDINGS = {"upright_only": "present", "sweating": "present", "eyes_closed": "present", "during_exertion": "present"}


@pytest.fixture(scope="module")
def client():
    with run_server("--only", "tloc") as server:
        yield server.client


def request_preview(client, source, **extra_fields):
    return client.post(
        "/v1/templates/preview", json={"pack": "tloc", "findings": FINDINGS, "source": source, **extra_fields}
    )


def test_preview_adds_safety_sentences(client):
    source = "{{ top }}: {{ reasons | listed }}, despite {{ against | listed }}; {{ item.evidence.finding }}"
    response_body = request_preview(
        client, source, phrases={"hypotheses": {"syncope": {"subject": "<a swoon>"}}}
    ).json()
    assert (
        response_body["rendered"]
        == "<a swoon>: onset only when upright, onset during exertion and sweating beforehand, "
        "despite closed eyes; upright_only."
    )
    assert response_body["text"].startswith("Urgent: cardiovascular assessment")
    assert response_body["rendered"] in response_body["text"]
    assert response_body["text"].endswith("not clinically validated.")
    assert request_preview(client, "{{ top }}", lang="de").json()["rendered"] == "Eine Synkope."


def test_preview_step_selects_template_arguments(client):
    step = {"say": "mine", "kind": "counterfactual", "about": "rivals", "each": True}
    response_body = request_preview(client, "{{ hypothesis.id }}", step=step).json()
    assert sorted(sentence["text"] for sentence in response_body["sentences"] if sentence["role"] == "body") == [
        "Epilepsy.",
        "Pnes.",
    ]


@pytest.mark.parametrize(
    ("source", "expected_messages"),
    [
        ("fine\n{% if %}", "Line 2"),
        ("\n\n{{ nothing }}", "Line 3: 'nothing' is undefined"),
        ("{{ top.__class__.__mro__ }}", "unsafe"),
        ("{{ cycler.__init__.__globals__ }}", "unsafe"),
        ("{{ '{0.__class__}'.format(top) }}", "unsafe"),
        ("{% include 'conclusion.j2' %}", "conclusion.j2"),
        ("{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}", "took more than"),
        ("{{ 9**(9**9) }}", "took more than"),
        (
            "{% set s = namespace(t='x') %}{% for _ in range(99) %}{% set s.t = s.t ~ s.t %}{% endfor %}",
            "memory|took more",
        ),
        ("{% for a in range(99999) %}words {% endfor %}", "output is longer"),
        ("{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}", "recursion"),
        ("x" * 30_000, "longer than 20,000"),
    ],
    ids=lambda text: text[:30],
)
def test_preview_rejects_invalid_template_and_recovers(client, source, expected_messages):
    response = request_preview(client, source)
    assert response.status_code == 422
    assert any(message in response.json()["detail"] for message in expected_messages.split("|"))
    assert request_preview(client, "{{ top }}").json()["rendered"] == "Syncope."


def test_slow_preview_does_not_block_other_requests(client):
    with ThreadPoolExecutor() as pool:
        preview_future = pool.submit(request_preview, client, "{{ 9**(9**9) }}")
        success_count = 0
        while not preview_future.done():
            success_count += client.post("/v1/packs/tloc/explain", json={"findings": FINDINGS}).is_success
    assert preview_future.result().status_code == 422
    assert success_count > 3


def test_preview_returns_422_for_invalid_phrases(client):
    response = request_preview(client, "{{ top }}", phrases={"hypotheses": 3})
    assert (response.status_code, response.json()["field"]) == (422, "phrases.hypotheses")
