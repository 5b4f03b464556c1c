import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.figure import Figure

import argxai
from argxai.figures.ecg_paper import INTERVAL_COLOR, EcgPaper, EcgSheet, IntervalMark
from argxai.figures.style import BLUE
from argxai.modalities.series.leads import STANDARD_LEADS

EXAMPLES = Path(__file__).parents[2] / "examples" / "ecg"


@pytest.fixture(scope="module")
def pack():
    return argxai.load_pack("ecg")


def draw_example(pack, name, findings=None, **options):
    case = pack.read(EXAMPLES / f"{name}.hea", findings=findings)
    explanation = pack.explain(case, **options)
    svg = pack.figure(case, explanation)
    return explanation, svg.decode(), [text for text in ElementTree.fromstring(svg).itertext() if text.strip()]


def draw_paper(sheet):
    paper = EcgPaper(sheet)
    figure = Figure(figsize=paper.size_inches)
    paper.draw_sheet(figure)
    return figure


def convert_to_millimetres(figure, line):
    return line.get_transform().transform(line.get_xydata()) / figure.dpi * 25.4


def test_paper_has_the_standard_scales():
    values = np.zeros((12, 5000))
    values[:, 500] = 1
    figure = draw_paper(EcgSheet(values, 500, STANDARD_LEADS, marks=[IntervalMark("QT", 2.0, 2.4)]))
    lines = figure.axes[0].lines
    (strip,) = (convert_to_millimetres(figure, line) for line in lines if len(line.get_xdata()) == 5000)
    assert strip[500] - strip[0] == pytest.approx([25, 10])
    assert np.ptp(convert_to_millimetres(figure, lines[0])[1:5], axis=0) == pytest.approx([5, 10])
    bar = next(convert_to_millimetres(figure, line) for line in lines if line.get_color() == INTERVAL_COLOR)
    assert bar[:, 0] == pytest.approx(strip[[1000, 1200], 0])


@pytest.mark.parametrize(("lead_count", "seconds"), [(12, 2.5), (12, 25), (8, 10), (1, 10)])
def test_rhythm_strips_show_the_whole_recording(lead_count, seconds):
    values = np.zeros((lead_count, round(100 * seconds)))
    values[:, -1] = 1
    figure = draw_paper(EcgSheet(values, 100, STANDARD_LEADS[:lead_count]))
    assert np.ptp(figure.axes[0].lines[-1].get_ydata()) == pytest.approx(10)


@pytest.mark.parametrize(("lang", "pr_name"), [("en", "PR"), ("de", "PQ")])
def test_marked_intervals_are_those_of_the_explanation(pack, lang, pr_name):
    explanation, _, texts = draw_example(pack, "normal", lang=lang)
    for name, key in ((pr_name, "pr_ms"), ("QRS", "qrs_ms"), ("QT", "qt_ms")):
        assert texts.count(f"{name} {explanation.measurements[key]:.0f} ms") == 4  # on the strip and on three panels


def test_interval_that_a_clinician_replaced_is_stated_but_not_marked(pack):
    _, _, texts = draw_example(pack, "normal", {"pr_ms": 240})
    (header,) = (text for text in texts if "PR " in text)
    assert re.search("PR 240 ms +QRS", header)


@pytest.mark.parametrize(("target", "expected_name"), [(None, "infarct"), ("CD", "conduction")])
def test_one_counterfactual_is_drawn(pack, target, expected_name):
    _, _, texts = draw_example(pack, "infarct", target=target)
    (label,) = (text for text in texts if text.startswith("Changed"))
    assert expected_name in label


def test_changed_rhythm_has_its_own_strip(pack):
    _, svg, texts = draw_example(pack, "fibrillation")
    assert "Changed so that the model no longer finds: atrial fibrillation" in texts
    assert re.search(f"<text[^>]*fill: {BLUE}[^>]*>II<", svg)
    assert not any("PR " in text for text in texts)


@pytest.mark.parametrize("arguments", [{"findings": {"age": 6}}, {"audience": "patient"}])
def test_nothing_is_drawn_that_the_text_withholds(pack, arguments):
    _, svg, texts = draw_example(pack, "infarct", **arguments)
    assert BLUE not in svg
    assert INTERVAL_COLOR not in svg
    assert not any(" ms" in text for text in texts)
    assert set(STANDARD_LEADS) <= set(texts)
