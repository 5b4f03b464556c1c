"""Grouped screening questions in Python, over REST and in the workbench."""

import pytest
from playwright.sync_api import expect

from argxai.schema.errors import CaseError, PackError
from support.browser import open_page
from support.emergencies import COLD_CASE, RED_FLAGS, load_cough_pack
from support.server import run_server

QUESTION_TEXT = "Ask about danger signs: stridor, cyanosis, wheeze and leg swelling."


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    return load_cough_pack(tmp_path_factory.mktemp("cough"))


@pytest.fixture(scope="module")
def server(pack):
    with run_server("--only", pack.directory) as server_process:
        yield server_process


def test_one_answer_closes_the_red_flags(pack):
    response = pack.next(COLD_CASE)
    [question] = response.screening
    assert (question.text, question.none_answer) == (QUESTION_TEXT, dict.fromkeys(RED_FLAGS, "absent"))
    assert "danger signs (stridor, cyanosis, wheeze and leg swelling)" in response.text
    assert {item.finding for item in response.questions if item.red_flag} == set(RED_FLAGS)
    assert "stridor, cyanosis" in pack.next(COLD_CASE, audience="patient").text
    answered = pack.next(COLD_CASE | {"danger": "none"})
    assert answered == pack.next(COLD_CASE | question.none_answer)
    assert not answered.screening
    assert not any(item.red_flag for item in answered.questions)


def test_named_findings_take_precedence_over_none(pack):
    findings = pack.explain({"stridor": "present", "Danger": "None of them", "wheeze": None}).findings
    assert findings == {"stridor": "present", "cyanosis": "absent", "leg_swelling": "absent"}
    assert pack.next({"stridor": "absent"}).screening[0].findings == list(RED_FLAGS[1:])


def test_yes_to_a_group_is_rejected(pack):
    with pytest.raises(CaseError, match="takes only the answer 'none'"):
        pack.explain({"danger": "yes"})


def test_unknown_screening_finding_is_rejected(tmp_path):
    with pytest.raises(PackError, match="screening names the unknown finding 'rash'"):
        load_cough_pack(tmp_path, screening=[{"id": "skin", "findings": ["fever", "rash"], "ask": {"en": "look"}}])


def test_rest_asks_and_takes_the_answer(server):
    def count_groups(findings):
        return len(server.client.post("/v1/packs/cough/next", json={"findings": findings}).json()["screening"])

    assert (count_groups(COLD_CASE), count_groups(COLD_CASE | {"danger": "none"})) == (1, 0)


def test_workbench_takes_one_finding_and_then_none_of_the_others(server, browser):
    with open_page(browser, server.url) as page:
        page.get_by_role("group", name=QUESTION_TEXT).get_by_role("button", name="Stridor").click()
        expect(page.locator(".alert.emergency")).to_contain_text("Emergency: call the emergency team")
        page.get_by_role("button", name="None of them").click()
        expect(page.locator(".question.screening")).to_have_count(0)
        expect(page.locator(".alert")).to_have_count(1)
        expect(page.locator("ol.differential")).to_have_count(0)
