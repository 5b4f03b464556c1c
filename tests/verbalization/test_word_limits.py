"""The default and the brief style keep their word limits, and speak of no model internals."""

import re
from functools import cache
from itertools import product

import pytest
from sklearn.linear_model import LinearRegression

import argxai
from argxai.authoring.sample_cases import collect_sample_cases
from argxai.options import ExplainOptions
from support.conformance import load_test_pack
from support.risks import BANDS, simulate_cohort, wrap_risk_model
from support.scores import load_score

PACK_NAMES = ["tloc", "dermatology", "murmur", "auscultation", "logistic", "risk", "regression", "wells_pe"]
INTERNALS_PATTERN = re.compile(
    r"AUROC|misfit|descriptions|if left out|occlusion|network|held-out|\bcf\.|Abweichung|Beschreibungen|Netzes|Prototyp"
)


def load_pack(name):
    if name == "risk":
        return wrap_risk_model(bands=BANDS, horizon="30 days")
    if name == "regression":
        features, _ = simulate_cohort()
        model = LinearRegression().fit(features, 3 + features["bilirubin"] + 2 * features["ascites"])
        return argxai.wrap(model, features, bands={"short": 0, "long": 5})
    return load_score(name) if name == "wells_pe" else load_test_pack(name)


@cache
def render_texts(name):
    """Return the sentences of seeded cases by (case name, style, language, audience)."""
    pack, texts = load_pack(name), {}
    cases = collect_sample_cases(pack, [], 30)
    if name == "auscultation":
        cases["adult"] = pack.read(pack.directory / "examples", {"age": 60})
    for case_name, case in cases.items():
        evaluation = pack.evaluate(case)
        for style, lang, audience in product(("adaptive", "brief"), ("en", "de"), ("expert", "trainee", "patient")):
            options = ExplainOptions(style=style, lang=lang, audience=audience)
            render_context = pack.verbalizer.create_render_context(evaluation, options)
            texts[case_name, style, lang, audience] = pack.verbalizer.render_style(render_context).sentences
    assert texts
    return texts


def join_sentences(sentences):
    return " ".join(sentence.text for sentence in sentences if sentence.role != "alert")


@pytest.mark.parametrize("name", PACK_NAMES)
def test_texts_keep_their_word_limits(name):
    for (case_name, style, *_), sentences in render_texts(name).items():
        text = join_sentences(sentences)
        assert 0 < len(text.split()) <= {"adaptive": 120, "brief": 60}[style], (case_name, text)


@pytest.mark.parametrize("name", PACK_NAMES)
def test_texts_mention_no_model_internals(name):
    for sentences in render_texts(name).values():
        assert not INTERNALS_PATTERN.search(join_sentences(sentences))


def test_brief_gives_the_verdict_why_and_what_to_do():
    explanation = load_test_pack("dermatology").explain("lichen_planus", style="brief")
    assert explanation.text.startswith("Lichen planus is most likely (over 99%). The")
    assert "Examine the mucosae and nails, and review the medication." in explanation.text


def test_brief_leads_with_a_dangerous_subtype_and_keeps_its_action_under_an_alert(tloc):
    explanation = tloc.explain("aortic_stenosis", style="brief")
    assert explanation.text.startswith(explanation.alerts[0].text)
    body_text = " ".join(sentence.text for sentence in explanation.sentences if sentence.role in ("body", "doubt"))
    assert re.match(r"Cardiac syncope is most likely \([^)]+\)\. \w", body_text)
    assert "Admit for ECG monitoring and echocardiography." in body_text
    assert "not excluded" not in body_text


def test_optional_steps_are_dropped_by_priority(tmp_path):
    (tmp_path / "styles").mkdir()
    (tmp_path / "en").mkdir()
    priorities = {"alpha": 2, "beta": "null", "gamma": 1}
    for word in priorities:
        (tmp_path / "en" / f"{word}.j2").write_text(f"{word} " * 50)
    steps = "".join(f"\n  - {{say: {word}, always: true, priority: {value}}}" for word, value in priorities.items())
    expected_words = {200: ["alpha", "beta", "gamma"], 150: ["alpha", "beta"], 100: ["beta"], 50: []}
    for limit in expected_words:
        (tmp_path / "styles" / f"limit_{limit}.yaml").write_text(f"max_words: {limit}\nsteps:{steps}")
    pack = argxai.load_pack("dermatology", templates=tmp_path)
    for limit, words in expected_words.items():
        text = pack.explain("psoriasis", style=f"limit_{limit}").text
        assert [word for word in priorities if word in text] == words
        assert "Psoriasis is most likely" in text
        assert "clinically validated" in text


def test_detailed_style_keeps_what_the_limit_drops(tloc):
    adaptive, detailed = (tloc.explain("appendix", style=name, audience="trainee") for name in ("adaptive", "detailed"))
    assert len(join_sentences(detailed.sentences).split()) > 120 >= len(join_sentences(adaptive.sentences).split())


@pytest.mark.parametrize(
    ("groups", "accuracy", "expected_text"),
    [
        ({"clinical", "history", "histology"}, 0.9781, "In testing on 366 cases, the model was right in 98%."),
        ({"clinical", "history"}, 0.8825, "Without the biopsy, the model was right in 88% of 366 test cases."),
        ({"history"}, 0.5109, "in 88% of 366 test cases, and in 51% with fewer findings, as here."),
    ],
)
def test_accuracy_fits_the_known_findings(groups, accuracy, expected_text):
    pack = load_test_pack("dermatology")
    findings = {finding.id: finding.states[0] for finding in pack.spec.findings} | pack.read("psoriasis").findings
    explanation = pack.explain(
        {name: findings[name] for name in findings if pack.spec.finding_by_id[name].group in groups}
    )
    assert explanation.reliability.accuracy == accuracy
    assert expected_text in explanation.text


@pytest.mark.parametrize(
    ("lang", "jargon"), [("en", "infiltration|rete ridges|osis\\b"), ("de", "Infiltr|Rete|ose\\b")]
)
def test_patients_get_plain_words_for_every_biopsy_finding(lang, jargon):
    pack = load_test_pack("dermatology")
    lexicon = pack.verbalizer.get_renderer(lang).lexicon
    views = [lexicon.get_finding_view(item.id, state) for item in pack.spec.findings for state in item.states]
    assert sum(bool(re.search(jargon, view.clause)) for view in views) > 20
    assert not [view.patient for view in views if re.search(jargon, view.patient)]


def test_patients_get_no_caution_in_the_words_of_an_expert(tloc):
    expert, patient = (
        tloc.verbalizer.create_render_context(tloc.evaluate(tloc.read("seizure")), ExplainOptions(audience=audience))
        .hypotheses["epilepsy"]
        .caution
        for audience in ("expert", "patient")
    )
    assert "arrhythmia" in expert
    assert patient
    assert "arrhythmia" not in patient
