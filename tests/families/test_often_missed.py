"""Neither heart sound pack rejects mitral stenosis, in any output."""

import re
from itertools import product

import pytest

import argxai
from argxai.options import ExplainOptions
from argxai.reports.formats import render_report

NAME_PATTERN = re.compile("mitral stenosis|narrow(ed)? mitral valve|Mitralstenose|verengte Mitralklappe", re.IGNORECASE)
ESTIMATE_PATTERN = re.compile(rf"({NAME_PATTERN.pattern})( is less likely)? \([^)]*%", re.IGNORECASE)


@pytest.fixture(scope="module")
def murmur_pack():
    return argxai.load_pack("murmur")


def assert_every_text_leaves_stenosis_undecided(pack, case):
    evaluation, styles = pack.evaluate(case), pack.verbalizer.repository.list_public_styles()
    assert styles
    for style, lang, audience in product(styles, ("en", "de"), ("expert", "trainee", "patient")):
        text = pack.verbalize(evaluation, ExplainOptions(style=style, lang=lang, audience=audience)).text
        assert NAME_PATTERN.search(text), text
        assert re.search("refer if suspected|doctor|überweisen|ärztlich", text), text
        assert not ESTIMATE_PATTERN.search(text), text


@pytest.mark.parametrize("diagnosis", ["N", "AS"])
def test_murmur_verdict_leaves_mitral_stenosis_undecided(murmur_pack, diagnosis):
    case = murmur_pack.read(f"simulated_{diagnosis}")
    explanation = murmur_pack.explain(case)
    labels = {statement.id: statement.label for statement in explanation.graph.statements}
    assert explanation.verdict.hypothesis == diagnosis
    assert (labels["s:diagnosis:MS"], labels["s:diagnosis:MR"]) == ("undecided", "out")
    assert "Mitral stenosis cannot be ruled out." in [statement.text for statement in explanation.graph.statements]
    assert explanation.set_aside == ["MS"]
    assert [notice.id for notice in explanation.notices] == ["often_missed_MS"]
    for format_name in ("markdown", "argdown", "svg"):
        assert not ESTIMATE_PATTERN.search(render_report(explanation, format_name, murmur_pack))
    assert not ESTIMATE_PATTERN.search(murmur_pack.figure(case, explanation).decode())
    assert_every_text_leaves_stenosis_undecided(murmur_pack, case)


def test_question_about_mitral_stenosis_does_not_dismiss_it(murmur_pack):
    text = murmur_pack.explain("simulated_N", target="MS", style="why").text
    assert "stays undecided" in text
    assert "less likely" not in text


def test_detected_mitral_stenosis_is_accepted(murmur_pack):
    explanation = murmur_pack.explain("simulated_MS")
    assert (explanation.verdict.hypothesis, explanation.notices, explanation.set_aside) == ("MS", [], [])


def test_auscultation_without_murmur_leaves_mitral_stenosis_undecided(tmp_path):
    pack = argxai.load_pack("auscultation")
    for site in ("AV", "MV"):
        (tmp_path / f"patient_{site}.wav").write_bytes((pack.directory / "examples/simulated_MV.wav").read_bytes())
    case = pack.read(tmp_path, {"age": 60})
    statuses = {verdict.label: verdict.status for verdict in pack.explain(case).verdicts}
    assert (statuses["murmur"], statuses["MS"]) == ("rejected", "undecided")
    assert_every_text_leaves_stenosis_undecided(pack, case)
