from playwright.sync_api import expect

from argxai.cohort.html import render_cohort_html
from argxai.cohort.job import summarize_cohort
from support.browser import open_page
from support.tables import write_csv

MARKUP = "<i>x</i>"


def test_page_is_self_contained_escaped_and_leads_to_its_cases(browser, tloc, tmp_path):
    records = [
        {"id": MARKUP, "ward": MARKUP, "sweating": state, "upright_only": "yes", "diagnosis": "syncope"}
        for state in ("yes", "no", MARKUP)
    ]
    table = write_csv(tmp_path / "table.csv", records)
    report = summarize_cohort(tloc, table, target="diagnosis", by="ward", keep="id", lang="de-DE")
    with open_page(browser, "about:blank") as page:
        page.set_content(render_cohort_html(report, tloc))
        expect(page.locator("#subgroups h3")).to_have_text(f"ward: {MARKUP}")
        expect(page.locator("#failures")).to_contain_text(MARKUP)
        expect(page.locator("#performance")).to_contain_text("Sensitivität")
        assert page.locator("i, script").count() == 0
        assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 6
        assert page.evaluate("[...document.links].every(link => document.querySelector(link.hash))")
        page.locator("#subgroups summary").first.click()
        page.get_by_role("link", name=f"2 · {MARKUP}").click()
        expect(page.locator(":target")).to_contain_text(report.cases[1].text)
