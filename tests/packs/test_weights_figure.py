from argxai.reports.formats import render_report
from argxai.schema.evidence import Doubt
from support.golden import extract_svg_text

FINDINGS = {"sweating": "present", "upright_only": "present", "eyes_closed": "present"}


def test_figure_shows_each_weight_of_the_leading_hypothesis(tloc):
    case = tloc.read(FINDINGS)
    explanation = tloc.explain(case, lang="de")
    expected = {
        f"{item.weight:+.2f}".replace(".", ",").replace("-", "−")
        for item in explanation.evidence
        if item.kind == "attribution" and item.hypothesis == explanation.prediction.top and not item.against
    }
    assert len(expected) == len(FINDINGS)
    assert expected <= set(extract_svg_text(tloc.figure(case, explanation)))


def test_figure_withholds_the_weights_of_an_unreadable_case(tloc):
    case = tloc.read(FINDINGS)
    explanation = tloc.explain(case)
    explanation.evidence.append(Doubt(code="other", unreadable=True))
    assert extract_svg_text(tloc.figure(case, explanation)) == ["No finding has a weight in this case."]


def test_html_report_has_the_figure_except_for_patients(tloc):
    case = tloc.read(FINDINGS)
    pages = [render_report(tloc.explain(case, audience=name), "html", tloc, case) for name in ("expert", "patient")]
    assert ["<img" in page for page in pages] == [True, False]
