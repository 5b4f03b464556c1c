"""A pseudo-localized French template directory translates every output, with no change to Python code."""

import html
import json
import subprocess
import uuid
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

import argxai
from argxai.authoring.message_validation import check_messages
from argxai.authoring.scaffold import create_template_scaffold
from argxai.reports.formats import render_report
from support.fhir import build_findings_response
from support.server import ARGXAI_EXECUTABLE, run_server

MARKER = "é<b>&$"  # its markup characters must stay text
RED_FLAG_PATH = Path(__file__).parents[2] / "examples/tloc/red_flag.json"
RED_FLAG = json.loads(RED_FLAG_PATH.read_bytes())["findings"]


def pseudo_localize(node):
    return (
        {key: pseudo_localize(child) for key, child in node.items()} if isinstance(node, dict) else f"{node} {MARKER}"
    )


def pseudo_localize_file(path, *keys):
    document = yaml.safe_load(path.read_bytes())
    document |= {key: pseudo_localize(document[key]) for key in keys or document if key in document}
    path.write_text(yaml.safe_dump(document), "utf-8")


def list_svg_texts(svg):
    return [text.strip() for text in ElementTree.fromstring(svg).itertext()]


@pytest.fixture(scope="module")
def template_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("french")
    subprocess.run([ARGXAI_EXECUTABLE, "templates", "new", directory, "--lang", "fr"], check=True)
    for name in ("ecg", "murmur"):
        create_template_scaffold(directory, argxai.load_pack(name), "fr")
    pseudo_localize_file(directory / "fr/messages.yaml")
    pseudo_localize_file(directory / "fr/words.yaml", "headings", "rules")
    pseudo_localize_file(directory / "phrases/tloc/fr.yaml", "translations")
    pseudo_localize_file(directory / "phrases/murmur/fr.yaml", "words")
    return directory


@pytest.fixture(scope="module")
def french_pack(template_directory):
    return argxai.load_pack("tloc", templates=template_directory)


@pytest.fixture(scope="module")
def french_client(template_directory):
    options = ("--only", "tloc", "--templates", template_directory)
    with run_server(*options, ARGXAI_CDS_LANG="fr") as server:
        yield server.client


def test_scaffold_has_every_message(french_pack):
    assert check_messages(french_pack) == ([], {})


def test_model_card_styles_and_examples_are_translated(french_pack):
    description = french_pack.describe("fr")
    titles = [example.title for example in description.examples]
    for texts in ([description.card.intended_use], description.card.limits, description.styles.values(), titles):
        assert {text.endswith(MARKER) for text in texts} == {True}


@pytest.mark.parametrize("example", ["seizure", RED_FLAG_PATH])
def test_rules_and_schemes_are_translated(french_pack, example):
    graph = french_pack.explain(example, lang="fr").graph
    rule_texts = [argument.text for argument in graph.arguments if argument.scheme == "rule"]
    rule_texts += [statement.text for statement in graph.statements if statement.form in ("alert", "claim")]
    question_texts = [question.text for argument in graph.arguments for question in argument.critical_questions]
    for texts in (rule_texts, question_texts):
        assert {MARKER in text and "{" not in text for text in texts} == {True}


def test_html_report_is_translated_and_escaped(french_pack):
    report = render_report(french_pack.explain(RED_FLAG, lang="fr"), "html", french_pack)
    for text in ("About the model", "Argument map", french_pack.spec.card.intended_use["en"]):
        assert f"{text} {MARKER}" in html.unescape(report)
    assert "<b>" not in report


@pytest.mark.parametrize(("name", "labels"), [("ecg", ["As recorded"]), ("murmur", ["Time (s)", "%"])])
def test_figure_is_translated(template_directory, name, labels):
    pack = argxai.load_pack(name, templates=template_directory)
    case = pack.read(pack.describe().examples[0].id)
    text = " ".join(list_svg_texts(pack.figure(case, pack.explain(case, lang="fr"))))
    assert [label for label in labels if f"{label} {MARKER}" not in text] == []


def test_command_line_draws_translated_map(template_directory):
    options = ["--templates", template_directory, "--lang", "fr", "--format", "svg"]
    texts = list_svg_texts(subprocess.check_output([ARGXAI_EXECUTABLE, "explain", "tloc", "seizure", *options]))
    assert {f"Argument map {MARKER}", f"stands {MARKER}", f"attacks {MARKER}"} <= set(texts)


def test_service_draws_translated_map(french_client):
    response = french_client.post("/v1/packs/tloc/explain", json={"findings": RED_FLAG, "lang": "fr", "format": "svg"})
    assert f"Argument map {MARKER}" in list_svg_texts(response.text)


def test_cds_card_is_translated(french_client):
    request = {
        "hook": "patient-view",
        "hookInstance": str(uuid.uuid4()),
        "context": {"userId": "Practitioner/1", "patientId": "7"},
        "prefetch": {"response": build_findings_response(RED_FLAG)},
    }
    cards = french_client.post("/cds-services/tloc", json=request).json()["cards"]
    assert {card["summary"].endswith(f"{MARKER})") for card in cards} == {True}
    assert [card for card in cards if "<b>" in card["detail"]] == []


def test_workbench_messages_include_every_language(french_client):
    messages = french_client.get("/workbench/messages").json()
    assert {lang: texts["language_name"] for lang, texts in messages.items()} == {
        "en": "English",
        "de": "Deutsch",
        "fr": f"fr {MARKER}",
    }
    assert messages["fr"].keys() == messages["en"].keys()
    assert {text.endswith(MARKER) for text in messages["fr"].values()} == {True}
