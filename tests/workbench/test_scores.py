"""A pack without probabilities in the service, its CDS cards and the workbench."""

import pytest
from playwright.sync_api import expect

from argxai.api.cds_hooks.cards import build_cards
from support.browser import open_page
from support.scores import SCORES_DIRECTORY, SEVERE_PNEUMONIA, load_score
from support.server import run_server


@pytest.fixture(scope="module")
def server():
    with run_server("--only", SCORES_DIRECTORY / "curb65") as server_process:
        yield server_process


def test_rest_response_has_the_score_and_no_probability(server):
    response = server.client.post("/v1/packs/curb65/explain", json={"findings": SEVERE_PNEUMONIA, "include": ["svg"]})
    assert response.json()["prediction"]["outcome"]["value"] == 4
    assert "probabilit" not in response.text


def test_card_summary_states_the_score():
    pack = load_score("curb65")
    [card] = build_cards(pack, pack.explain(SEVERE_PNEUMONIA)).cards
    assert card.summary.startswith("CURB-65 is 4: high risk")
    assert "%" not in card.detail


def test_workbench_lists_bands_and_asks_for_the_open_item(server, browser):
    with open_page(browser, server.url) as page:
        page.get_by_label("Example").select_option("urea_pending")
        expect(page.get_by_role("group", name="Measure serum urea.")).to_be_visible()
        expect(page.locator("ol.differential .badge.undecided")).to_have_count(2)
        expect(page.locator("main")).not_to_contain_text("%")
