from pathlib import Path

import pytest
from playwright.sync_api import expect

import argxai
from argxai.reports.formats import render_report
from support.browser import open_page
from support.server import run_server

ROOT = Path(__file__).parents[2]
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def server():
    with run_server() as server_process:
        yield server_process


@pytest.fixture
def page(browser, server):
    with open_page(browser, server.url) as browser_page:
        yield browser_page


def get_region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def load_example(page, example):
    page.get_by_label("Example").select_option(example)


def set_finding(page, finding, state):
    page.get_by_role("radiogroup", name=finding).get_by_label(state).check()


def test_explanation_updates_after_each_click(page, tloc):
    expect(get_region(page, "Explanation")).to_contain_text("none of the findings")
    expect(get_region(page, "Differential")).to_have_count(0)
    set_finding(page, "Onset only when upright", "Present")
    set_finding(page, "Onset during exertion", "Present")
    expected = tloc.explain({"upright_only": 1, "during_exertion": 1})
    expect(page.get_by_role("alert")).to_have_text(expected.alerts[0].text)
    for sentence in expected.sentences[1:]:
        expect(get_region(page, "Explanation")).to_contain_text(sentence.text)
    expect(get_region(page, "Differential").get_by_role("listitem").first).to_contain_text("Syncope✓Accepted")

    group = tloc.next(expected.findings).screening[0]
    get_region(page, "Next best question").get_by_role("group", name=group.text).get_by_text("None of them").click()
    finding_id, state = next(iter(group.none_answer.items()))
    expect(page.locator(f"input[name={finding_id}][value={state}]")).to_be_checked()


def test_ecg_question_is_answered_with_its_result(page, tloc):
    load_example(page, "appendix")
    questions, findings = get_region(page, "Next best question"), tloc.read("appendix").findings
    for group in tloc.next(findings).screening:
        if group.red_flag:
            questions.get_by_role("group", name=group.text).get_by_text("None of them").click()
    vital_signs = {
        "age": 30,
        "systolic_bp": 120,
        "heart_rate": 70,
        "oxygen_saturation": 98,
        "temperature": 37,
        "glucose": 5,
    }
    for finding_id, value in vital_signs.items():
        page.locator(f"input[data-key={finding_id}]").fill(str(value))
        page.keyboard.press("Enter")
    expect(questions.get_by_role("group", name="Obtain a 12-lead ECG.").get_by_role("button")).to_have_text(
        ["Abnormal", "Normal"]
    )


def test_sentence_highlights_arguments_and_allows_challenges(page):
    load_example(page, "appendix")
    sentence = page.get_by_role("button", name="Syncope is most likely")
    sentence.hover()
    expect(page.locator('.highlighted[data-argument="a:sign:syncope:upright_only"]').first).to_be_visible()
    sentence.press("Enter")
    argument = page.get_by_role("group", name="Onset only when upright favours syncope.")
    argument.get_by_role("button", name="Raise: Was it reliably observed?").click()
    expect(get_region(page, "Explanation")).to_contain_text("withdrawn from the model")
    expect(argument).to_contain_text("Defeated")

    get_region(page, "Your challenges").get_by_text("Take back").click()
    expect(argument).to_contain_text("Stands")
    argument.get_by_label("Your own objection").fill(MARKUP)
    argument.get_by_label("Your own objection").press("Enter")
    expect(get_region(page, "Argument map")).to_contain_text(MARKUP)
    expect(page.locator("main img")).to_have_count(0)

    set_finding(page, "Onset only when upright", "Unknown")
    expect(page.get_by_role("status")).to_contain_text("no longer applies")


def test_why_not_button_shows_counterarguments(page):
    load_example(page, "appendix")
    page.get_by_role("button", name="Why not? Epileptic seizure").click()
    expect(get_region(page, "Differential")).to_contain_text("syncope over an epileptic seizure")


def test_hide_answer_option_hides_prediction_but_shows_alert(page):
    page.get_by_label("Hide the model's answer").check()
    load_example(page, "red_flag")
    expect(page.get_by_role("alert")).to_contain_text("Urgent")
    expect(page.locator("#result")).not_to_contain_text("%")
    get_region(page, "Your own diagnosis first").get_by_text("Epileptic seizure").click()
    expect(page.locator("#result")).to_contain_text("Your diagnosis: Epileptic seizure")
    expect(get_region(page, "Differential")).to_be_visible()


def test_invalid_number_shows_error_and_clears_stale_result(page):
    load_example(page, "red_flag")
    page.get_by_label("Age", exact=True).fill("3l")
    page.get_by_label("Age", exact=True).press("Enter")
    expect(page.get_by_role("alert")).to_contain_text(["Urgent", "must be a number"])
    expect(page.get_by_label("Age", exact=True)).to_have_attribute("aria-invalid", "true")
    expect(get_region(page, "Differential")).to_have_count(0)


def test_downloaded_report_matches_cli_report(page, tloc):
    load_example(page, "red_flag")
    expect(page.get_by_role("alert")).to_be_visible()
    with page.expect_download() as download_info:
        page.get_by_text("Save report").click()
    explanation = tloc.explain(ROOT / "examples" / "tloc" / "red_flag.json")
    assert download_info.value.path().read_text("utf-8") == render_report(explanation, "html", tloc)
    with page.expect_popup() as popup_info:
        page.get_by_text("Printable report").click()
    expect(popup_info.value.locator(".alert")).to_contain_text("Urgent")


def test_language_switch_preserves_case(page):
    load_example(page, "appendix")
    page.get_by_label("Language").select_option("de")
    expect(get_region(page, "Erklärung")).to_contain_text("Am wahrscheinlichsten ist eine Synkope")


def test_template_editor_previews_persists_and_downloads_template(page, tmp_path):
    page.get_by_role("link", name="Templates").click()
    expect(page.locator("mark").first).to_contain_text("think of syncope")
    editor = page.get_by_role("textbox", name="Template")
    editor.fill("Fine.\n{{ nothing }}")
    expect(page.locator(".gutter .error-line")).to_have_text("▶ 2")
    editor.fill(f"{MARKUP} {{{{ top }}}}")
    expect(page.locator("mark").first).to_have_text(f"{MARKUP} syncope.")
    page.reload()
    expect(editor).to_have_value(f"{MARKUP} {{{{ top }}}}")
    for button, relative_path in (("Download template", "en/mine.j2"), ("Download its style", "styles/mine.yaml")):
        with page.expect_download() as download_info:
            page.get_by_text(button).click()
        download_info.value.save_as(tmp_path / relative_path)
    pack = argxai.load_pack("tloc", templates=tmp_path)
    assert f"{MARKUP} syncope." in pack.explain({"upright_only": 1}, style="mine").text


def test_heart_sound_upload_shows_explanation_figure_and_player(page):
    page.get_by_label("Task").select_option("murmur")
    expect(get_region(page, "Recording")).to_be_visible()
    page.get_by_label("Files").set_input_files(argxai.load_pack("murmur").directory / "examples" / "simulated_AS.wav")
    expect(get_region(page, "Explanation")).to_contain_text("ortic stenosis")
    assert get_region(page, "Figure").locator("img").evaluate("image => image.decode().then(() => image.naturalWidth)")
    page.get_by_label("Speed").select_option("0.5")
    assert page.locator("audio").evaluate("audio => audio.play().then(() => audio.playbackRate)") == 0.5


def test_ecg_example_shows_recording_then_explanation(page):
    page.get_by_label("Task").select_option("ecg")
    expect(get_region(page, "Recording")).to_be_visible()
    page.get_by_label("Hide the model's answer").check()
    page.get_by_label("Example").select_option(index=1)
    expect(get_region(page, "Figure").get_by_alt_text("Recording")).to_be_visible()
    page.get_by_text("I cannot tell").click()
    expect(get_region(page, "Explanation")).to_contain_text("Sinus rhythm")
    expect(get_region(page, "Figure")).to_be_visible()


def test_every_pack_renders_card_within_tablet_viewport(browser, server):
    with open_page(browser, server.url, 768, 1024) as page:
        for pack_id in argxai.shipped_packs():
            description = server.client.get(f"/v1/packs/{pack_id}").json()
            for tab_name, expected_text in (("card", description["card"]["intended_use"]), ("case", "New case")):
                page.goto(f"{server.url}/#{pack_id}/{tab_name}")
                expect(page.locator("main")).to_contain_text(expected_text)
                assert page.evaluate("document.documentElement.scrollWidth") <= 768


def test_workbench_prompts_for_api_key(browser):
    api_key = "a-long-enough-key-for-the-test"
    with run_server("--only", "tloc", ARGXAI_API_KEY=api_key) as server, open_page(browser, server.url) as page:
        page.locator("dialog input").fill(api_key)
        page.locator("dialog input").press("Enter")
        expect(get_region(page, "Explanation")).to_be_visible()
