from playwright.sync_api import expect
from sklearn.linear_model import LogisticRegression

import argxai
from support.browser import launch_chromium, open_page
from support.risks import BANDS, HIGH_RISK_CASE, simulate_cohort
from support.server import run_server


def test_differential_marks_the_side_of_the_threshold(tmp_path):
    features, labels = simulate_cohort()
    argxai.wrap(LogisticRegression().fit(features, labels), features, bands=BANDS, out=tmp_path / "risk")
    with (
        run_server("--only", tmp_path / "risk") as server,
        launch_chromium() as browser,
        open_page(browser, server.url) as page,
    ):
        page.get_by_label("bilirubin").fill(str(HIGH_RISK_CASE["bilirubin"]))
        page.keyboard.press("Tab")
        death_row = page.locator(".differential li", has_text="Death")
        expect(death_row).to_contain_text("Accepted")
        expect(death_row).to_contain_text("reaches the threshold")
        expect(death_row.get_by_role("button")).to_have_text("Why?")
        expect(death_row.locator(".threshold")).to_be_visible()
        expect(page.locator(".question")).to_contain_text("albumin")
