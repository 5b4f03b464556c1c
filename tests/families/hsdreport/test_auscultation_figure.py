import re
from base64 import b64decode
from xml.etree import ElementTree

import numpy as np
import pytest

import argxai
from argxai.families.hsdreport.beats import locate_heart_sounds
from argxai.modalities.audio.reader import SAMPLE_RATE
from argxai.reports.formats import render_report
from argxai.schema.case import Case, Recording
from argxai.training.heart_sounds.simulator import simulate_heart_sound


@pytest.fixture(scope="module")
def pack():
    return argxai.load_pack("auscultation")


def extract_texts(pack, case, **options):
    svg = ElementTree.fromstring(pack.figure(case, pack.explain(case, **options)))
    return ["".join(node.itertext()) for node in svg.findall(".//{*}text")]


def test_located_heart_sounds_match_simulation():
    simulation = simulate_heart_sound("N", 0, 8)
    sounds = locate_heart_sounds(simulation.samples, (2.0, 8.0))
    beats = [beat for beat in simulation.beats if beat.s1 > 2.2 and beat.diastole < 7.8]
    assert len(beats) > 3
    for beat in beats:
        assert ("S1", pytest.approx((beat.s1 + beat.systole) / 2, abs=0.06)) in sounds
        assert ("S2", pytest.approx((beat.s2 + beat.diastole) / 2, abs=0.06)) in sounds


@pytest.mark.parametrize(
    ("lang", "expected_texts"),
    [("en", {"Aortic site (AV)", "aortic stenosis"}), ("de", {"Aortenareal (AV)", "Aortenstenose"})],
)
def test_figure_has_sites_beats_and_decisive_windows(pack, lang, expected_texts):
    case = pack.read_example("simulated", {"age": 60})
    assert expected_texts | {"AV", "PV", "TV", "MV", "S1", "S2"} <= set(extract_texts(pack, case, lang=lang))


def test_figure_marks_no_valve_disease_of_child(pack):
    texts = extract_texts(pack, pack.read_example("simulated", {"age": 6}))
    assert "murmur" in texts
    assert [text.split(":")[0] for text in texts if "stenosis" in text] == ["Undecided"]


def test_figure_of_silence_has_no_beats_or_findings(pack):
    case = Case(recordings=(Recording("a.wav", np.zeros((1, 20_000), np.float32), SAMPLE_RATE),))
    texts = extract_texts(pack, case)
    assert {"Undecided", "Unknown site: left out, silent"} <= set(texts)
    assert not re.search("S1|murmur|stenosis", " ".join(texts))


def test_standalone_and_linked_reports_embed_figure(pack):
    case, tloc = pack.read_example("simulated"), argxai.load_pack("tloc")
    linked_case = tloc.attach({"findings": {"age": 60}}, "auscultation", case)
    for report_pack, report_case in ((pack, case), (tloc, linked_case)):
        html = render_report(report_pack.explain(report_case), "html", report_pack, report_case)
        images = [b64decode(data) for data in re.findall(r"svg\+xml;base64,([\w+/=]+)", html)]
        assert any(b"Aortic site (AV)" in image for image in images)
