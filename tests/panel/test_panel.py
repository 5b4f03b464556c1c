"""The web component in Chromium, on a page of another origin, against a service that needs a key."""

import re
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
import yaml
from playwright.sync_api import expect

from support.browser import open_page
from support.fhir import build_pressure, build_record
from support.manual import ROOT
from support.server import run_server

API_KEY = "a-key-for-the-panel-tests"
MARKUP = "<img src=x onerror=alert(1)>"
FAINT = {"age": 24, "upright_only": "yes", "sweating": "yes", "situational_trigger": "yes"}
EMERGENCY = FAINT | {"severe_headache": "yes"}
ECG_FILES = [ROOT / f"examples/ecg/fibrillation.{suffix}" for suffix in ("hea", "dat")]
HOST_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Host</title>
<meta http-equiv="Content-Security-Policy" content="default-src 'self' {url}">
<main><h1>Host</h1><argxai-panel pack="tloc"></argxai-panel><input type="file" multiple hidden></main>
<script type="module" src="{url}/argxai-panel.js"></script>"""
SET_UP_SCRIPT = """apiKey => {
  window.panel = Object.assign(document.querySelector("argxai-panel"), { apiKey });
  window.changes = [];
  document.addEventListener("argxai-change", ({ detail }) => changes.push(detail));
}"""
MEASURE_SCRIPT = """() => ({
  overflow: document.documentElement.scrollWidth - innerWidth,
  fontSize: Math.min(
    ...[...panel.shadowRoot.querySelectorAll("*")].map((element) => parseFloat(getComputedStyle(element).fontSize)),
  ),
})"""


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    """The URL of a static site with a bare host page and the example page."""
    directory = tmp_path_factory.mktemp("host")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=directory)) as site:
        url = f"http://127.0.0.1:{site.server_port}"
        with run_server(ARGXAI_ONLY="tloc,ecg", ARGXAI_API_KEY=API_KEY, ARGXAI_CORS_ORIGINS=url) as server:
            (directory / "index.html").write_text(HOST_PAGE.format(url=server.url))
            script = shutil.copytree(ROOT / "examples/panel", directory / "example") / "record.js"
            script.write_text(script.read_text().replace("http://127.0.0.1:8000", server.url))
            Thread(target=site.serve_forever, daemon=True).start()
            yield url
            site.shutdown()


@pytest.fixture
def page(browser, host):
    with open_page(browser, host, width=360, height=800) as browser_page:
        browser_page.evaluate(SET_UP_SCRIPT, API_KEY)
        yield browser_page


def wait_for_answer(page):
    expect(page.locator("[aria-busy=false] .argxai-fragment")).to_be_visible()


def show_case(page, findings, **fields):
    page.evaluate("patientCase => { panel.case = patientCase }", {"findings": findings, **fields})
    wait_for_answer(page)


def show_files(page, case, part_name, paths=ECG_FILES):
    page.locator("main > input").set_input_files(paths)
    script = """([patientCase, name]) => {
      panel.case = { ...patientCase, files: { [name]: document.querySelector("input").files } };
    }"""
    page.evaluate(script, [case, part_name])
    wait_for_answer(page)


def get_button(page, name):
    return page.get_by_role("button", name=name, exact=True).first


def press_button(page, name):
    get_button(page, name).press("Enter")
    wait_for_answer(page)


def get_last_change(page):
    return page.evaluate("JSON.parse(JSON.stringify(changes.at(-1)))")


def assert_accessible(page):
    page.evaluate((ROOT / "tests/node_modules/axe-core/axe.min.js").read_text("utf-8"))
    result = page.evaluate("axe.run({ preload: false, rules: { 'target-size': { enabled: true } } })")
    assert [(item["id"], item["nodes"][0]["html"]) for item in result["violations"]] == []
    assert "button-name" in {item["id"] for item in result["passes"]}  # axe has entered the shadow tree
    assert page.evaluate(MEASURE_SCRIPT) == {"overflow": 0, "fontSize": 12}


@pytest.mark.parametrize("lang", ["en", "de"])
def test_catalogue_has_every_message_that_the_module_names(lang):
    keys = set(re.findall(r'getMessage\("(\w+)"', (ROOT / "api/panel/argxai-panel.js").read_text("utf-8")))
    catalogue = yaml.safe_load((ROOT / "templates" / lang / "messages.yaml").read_bytes())
    assert len(keys) > 20
    assert keys - set(catalogue["panel"]) == set()


def test_dialogue_by_keyboard_gives_the_explanation_of_the_python_api(page, tloc):
    show_case(page, FAINT)
    expect(page.locator(".argxai-verdict")).to_contain_text("Syncope: reflex syncope")
    press_button(page, "Why not? Epileptic seizure")
    expect(page.locator(".reply")).to_be_focused()
    reply_text = next(item.text for item in tloc.why(FAINT, "epilepsy").sentences if item.role == "body")
    expect(page.locator(".reply")).to_contain_text(reply_text)
    page.keyboard.press("Escape")
    expect(get_button(page, "Why not? Epileptic seizure")).to_be_focused()

    page.locator(".argxai-fragment summary").press("Enter")
    press_button(page, "Doubt Sweating beforehand")
    page.locator("[data-argument='a:sign:syncope:upright_only'] > p > button").press("Enter")
    assert_accessible(page)
    page.locator(".transient").get_by_role("button", name="strong").press("Enter")
    expect(page.locator(".challenges li")).to_have_count(2)
    form = page.locator(".counter")
    form.locator("summary").press("Enter")
    for label, text in (("Your objection", MARKUP), ("Your own diagnosis", "epileptic seizure"), ("Your name", MARKUP)):
        form.get_by_label(label).fill(text)
    page.keyboard.press("Enter")
    expect(page.locator(".challenges li")).to_have_count(3)
    challenges = [
        {"finding": "sweating"},
        {"argument": "a:sign:syncope:upright_only", "question": "strength"},
        {"text": MARKUP, "diagnosis": "epilepsy", "author": MARKUP},
    ]
    change = get_last_change(page)
    assert change["case"]["challenges"] == challenges
    assert change["explanation"]["text"] == tloc.explain(FAINT, challenges=challenges).text
    expect(page.locator(".challenges")).to_contain_text(MARKUP)
    expect(page.locator("img")).to_have_count(0)

    press_button(page, "Undo the last step")
    assert get_last_change(page)["case"]["challenges"] == challenges[:2]


def test_argument_can_be_countered_and_one_source_doubted(page):
    reports = [{"source": "patient", "value": "yes"}, {"source": "witness", "value": "yes"}]
    show_case(page, FAINT | {"sweating": reports})
    page.locator("[data-argument='a:summary:reflex'] > p > button").press("Enter")
    page.keyboard.press("Tab")
    expect(page.locator(".transient :focus")).to_have_count(1)
    page.locator(".transient").get_by_label("Your objection").press_sequentially("No.")
    page.locator(".transient").get_by_role("button", name="Submit").press("Enter")
    expect(page.locator(".argxai-verdict p")).to_have_text("Syncope")
    page.locator(".argxai-fragment summary").press("Enter")
    press_button(page, "Doubt Sweating beforehand")
    press_button(page, "Doubt the report by witness")
    expected = [{"argument": "a:summary:reflex", "text": "No."}, {"finding": "sweating", "source": "witness"}]
    assert get_last_change(page)["case"]["challenges"] == expected


def test_taking_back_a_challenge_renumbers_the_answers_to_later_ones(page):
    answers = [{"argument": f"a:challenge:{number}", "text": "It is on video."} for number in (1, 2)]
    show_case(page, FAINT, challenges=[{"finding": "sweating"}, {"finding": "upright_only"}, *answers])
    page.locator(".challenges button").first.click()
    expect(page.locator(".challenges li")).to_have_count(2)
    assert get_last_change(page)["case"]["challenges"] == [{"finding": "upright_only"}, answers[0]]


def test_stale_challenge_does_not_hide_an_alert(page):
    show_case(page, EMERGENCY, challenges=[{"argument": "a:sign:pnes:eyes_closed", "text": "No."}])
    expect(page.get_by_role("alert")).to_contain_text("Emergency")
    expect(page.get_by_text("were removed: 1")).to_be_visible()


def test_what_if_leaves_the_case_unchanged(page):
    show_case(page, FAINT)
    page.locator(".what-if summary").click()
    page.locator(".what-if select").select_option("severe_headache")
    page.locator(".what-if").get_by_label("Value").select_option("present")
    page.locator(".what-if").get_by_role("button").click()
    expect(page.locator(".hypothetical .reply-alert")).to_contain_text("Emergency")
    expect(page.locator(".argxai-alert")).to_have_count(0)
    assert page.evaluate("[changes.length, panel.case.findings]") == [1, FAINT]
    assert_accessible(page)


def test_questions_take_answers_and_ignore_a_double_click(page, tloc):
    first_group, second_group, third_group, *_ = tloc.next(FAINT).screening
    show_case(page, FAINT)
    get_button(page, "Not known").dblclick()
    expect(page.locator(".question")).to_contain_text(second_group.text)
    assert page.evaluate("[panel.case.skipped, panel.case.findings]") == [first_group.findings, FAINT]
    get_button(page, "None of them").dblclick()
    expect(page.locator(".question")).to_contain_text(third_group.text)
    assert page.evaluate("[changes.length, panel.case.findings]") == [3, FAINT | second_group.none_answer]
    expect(page.locator(".question h2")).to_be_focused()
    for _ in range(2):
        press_button(page, "Undo the last step")
    page.locator(".question").get_by_role("button", name="headache").click()
    expect(page.get_by_role("alert")).to_be_focused()
    expect(page.get_by_role("alert")).to_be_in_viewport()


def test_numeric_question_takes_a_number(page, tloc):
    skipped = [item.finding for item in tloc.next(FAINT).questions if item.finding != "systolic_bp"]
    show_case(page, FAINT, skipped=skipped)
    page.locator(".question").get_by_role("spinbutton").fill("72")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text(tloc.explain(FAINT | {"systolic_bp": 72}).alerts[0].text)


def test_late_response_for_another_case_is_never_shown(page):
    show_case(page, FAINT)
    script = """findings => new Promise((resolve) => {
      panel.fetch = async (url, options) => {
        const response = await fetch(url, { ...options, signal: null });
        if (!options.body?.includes("sweating")) return response;
        const body = await response.json();
        await new Promise((release) => resolve(void (window.releaseResponse = release)));
        return { ok: true, json: async () => body };
      };
      panel.case = { findings };
    })"""
    page.evaluate(script, FAINT)
    expect(page.locator(".argxai-fragment")).to_have_count(0)
    expect(page.get_by_role("status")).to_have_text("Working…")
    show_case(page, {"severe_headache": "yes"})
    page.evaluate("() => { releaseResponse(); return new Promise((resolve) => setTimeout(resolve)) }")
    expect(page.get_by_role("alert")).to_contain_text("Emergency")
    assert page.evaluate("changes.map((change) => change.case.findings)") == [FAINT, {"severe_headache": "yes"}]


def test_failed_request_changes_nothing_and_can_be_retried(page):
    show_case(page, FAINT)
    page.context.set_offline(True)
    press_button(page, "None of them")
    expect(page.get_by_role("alert")).to_contain_text("nothing was changed")
    assert page.evaluate("panel.case.findings") == FAINT
    page.context.set_offline(False)
    expect(get_button(page, "Try again")).to_be_focused()
    press_button(page, "Try again")
    assert page.evaluate("panel.case.findings.severe_headache") == "absent"

    page.evaluate("panel.setAttribute('pack-version', '0123')")
    expect(page.get_by_role("alert")).to_contain_text("0123")
    expect(page.locator(".argxai-fragment")).to_have_count(0)


def test_host_can_assign_the_emitted_case_without_a_loop(page):
    page.evaluate("document.addEventListener('argxai-change', ({ detail }) => { panel.case = detail.case })")
    show_case(page, FAINT)
    press_button(page, "None of them")
    expect(get_button(page, "Undo the last step")).to_be_visible()
    assert page.evaluate("changes.length") == 2


def test_linked_measurement_can_be_doubted_in_german(page):
    page.evaluate("panel.lang = 'de-DE'")
    bundle = build_record(build_pressure(72), id="0" * 1_100_000)  # exceeds the size limit of a form field
    show_files(page, {"findings": {"age": 68}, "bundle": bundle}, "ecg")
    assert page.evaluate("panel.explanation.record.used_count") == 1
    expect(page.locator(".argxai-map .argxai-alert [data-argument='a:ecg/summary:AF']").first).to_be_visible()
    page.locator(".argxai-linked summary").first.click()
    assert_accessible(page)
    page.locator(".argxai-linked [data-finding='ecg/qtc_ms'] button").click()
    expect(page.get_by_role("heading", name="Ihre Einwände")).to_be_visible()
    change = get_last_change(page)
    assert change["case"]["challenges"] == [{"finding": "ecg/qtc_ms"}]
    assert "qtc" not in change["explanation"]["findings"]


def test_finding_from_a_bundle_can_be_doubted(page):
    show_case(page, FAINT, bundle=build_record(build_pressure(72)))
    expect(page.locator(".argxai-fragment > .argxai-emergency")).to_be_visible()
    finding = page.locator(".argxai-map .argxai-alert [data-finding=systolic_bp]").first
    expect(finding).to_contain_text("Observation")
    finding.get_by_role("button").click()
    expect(page.locator(".challenges li")).to_have_count(1)
    assert "systolic_bp" not in get_last_change(page)["explanation"]["findings"]


def test_signal_pack_and_patient_audience(page):
    page.evaluate("panel.setAttribute('pack', 'ecg')")
    show_files(page, {}, "file")
    expect(page.locator(".argxai-verdict")).to_contain_text("Atrial fibrillation")
    page.evaluate("panel.setAttribute('audience', 'patient')")
    wait_for_answer(page)
    expect(page.locator(".argxai-map, .argxai-verdict, .what-if")).to_have_count(0)


def test_example_page_keeps_each_patients_dialogue(browser, host):
    with open_page(browser, f"{host}/example/") as page:
        expect(page.get_by_role("alert")).to_contain_text("API key is missing")
        page.evaluate(SET_UP_SCRIPT, API_KEY)
        press_button(page, "None of them")
        page.locator("[name=patient]").select_option(index=1)
        expect(page.get_by_role("alert")).to_contain_text("Emergency")
        assert_accessible(page)
        page.locator("[name=patient]").select_option(index=0)
        expect(page.locator("pre")).to_contain_text('"severe_headache": "absent"')
