"""The HTML fragment and the compact map."""

from xml.etree.ElementTree import fromstring

import pytest

import argxai
from argxai.reports.formats import render_report
from support.links import BLOCK_CASE, COLLAPSE_CASE, write_linked_packs
from support.manual import ROOT

MARKUP = '</style><img src=x onerror="alert(1)"> &amp;'
FAINT = {"age": 24, "upright_only": "yes", "sweating": "yes", "situational_trigger": "yes"}
FORMATS = ("fragment", "compact-map")


def parse_rendering(explanation, format_name, pack):
    """Parse as XML, which also proves that every element is closed and every text is escaped."""
    return fromstring(f"<root>{render_report(explanation, format_name, pack)}</root>").find("div")


def get_text(element):
    return "".join(element.itertext())


def list_attributes(element, name):
    return [item.get(name) for item in element.iterfind(f".//*[@{name}]")]


@pytest.mark.parametrize("format_name", FORMATS)
def test_rendering_has_no_script_id_or_resource_and_escapes_user_text(tloc, format_name):
    case = FAINT | {"upright_only": [{"source": f"source {MARKUP}", "value": "yes"}]}
    challenge = {"hypothesis": "syncope", "text": f"text {MARKUP}", "author": f"author {MARKUP}", "diagnosis": MARKUP}
    explanation = tloc.explain(case, challenges=[challenge])
    root = parse_rendering(explanation, format_name, tloc)
    assert {item.tag for item in root.iter()} <= {"div", "h2", "p", "b", "span", "ul", "li", "details", "summary"}
    assert {name for item in root.iter() for name in item.attrib if not name.startswith("data-")} == {"class", "lang"}
    assert MARKUP in get_text(root)
    assert not any(marker in render_report(explanation, format_name, tloc) for marker in ("url(", "@import"))


@pytest.mark.parametrize("lang", ["en", "de"])
@pytest.mark.parametrize("example", ["appendix", "close_call", "headache", "red_flag"])
def test_fragment_has_every_sentence_with_alerts_first(tloc, example, lang):
    explanation = tloc.explain(example, lang=lang)
    root = parse_rendering(explanation, "fragment", tloc)
    assert [sentence.text for sentence in explanation.sentences if sentence.text not in get_text(root)] == []
    expected = [(f"argxai-alert argxai-{alert.severity}", alert.text) for alert in explanation.alerts]
    assert [(item.get("class"), item.findtext("span")) for item in root[: len(expected)]] == expected
    assert root[len(expected)].get("class") == f"argxai-verdict argxai-{explanation.verdict.status}"


def test_verdict_has_its_subtype(tloc):
    explanation = tloc.explain(FAINT)
    assert parse_rendering(explanation, "fragment", tloc).findtext("div/p") == "Syncope: reflex syncope"
    tree = parse_rendering(explanation, "compact-map", tloc).find("ul/li")
    assert tree.get("data-argument") == "a:summary:syncope"
    assert tree.find("ul/li[@data-argument='a:summary:reflex']") is not None


@pytest.mark.parametrize("case", [FAINT | {"severe_headache": "yes"}, {"age": 68, "ecg_arrhythmia": "yes"}, {}])
def test_omitted_hypotheses_are_in_neither_rendering(tloc, case):
    explanation = tloc.explain(case)
    hidden_ids = set(explanation.set_aside if case else tloc.spec.hypothesis_ids)
    assert hidden_ids
    fragment, compact_map = (parse_rendering(explanation, name, tloc) for name in FORMATS)
    assert hidden_ids.isdisjoint(list_attributes(fragment, "data-hypothesis"))
    assert hidden_ids.isdisjoint(
        part for item in list_attributes(compact_map, "data-argument") for part in item.split(":")
    )
    assert "reflex" not in (get_text(fragment) + get_text(compact_map)).lower()


def test_withheld_probabilities_of_a_childs_recording_are_in_neither_rendering():
    pack = argxai.load_pack("ecg")
    explanation = pack.explain(pack.read(ROOT / "examples/ecg/normal.hea", findings={"age": 6}))
    assert explanation.prediction.withheld
    for format_name in FORMATS:
        root = parse_rendering(explanation, format_name, pack)
        assert "%" not in get_text(root)
        assert not [name for name in list_attributes(root, "data-argument") if name.startswith("a:summary")]


def test_patient_gets_no_map_and_no_verdict_heading(tloc):
    explanation = tloc.explain(FAINT, audience="patient")
    assert render_report(explanation, "compact-map", tloc) == ""
    assert parse_rendering(explanation, "fragment", tloc).find("div") is None


def test_close_call_shows_each_candidate_with_reasons_and_objections(tloc):
    candidates = parse_rendering(tloc.explain("close_call"), "compact-map", tloc).findall("ul/li/ul/li")
    assert {item.get("data-argument") for item in candidates} == {"a:summary:epilepsy", "a:summary:pnes"}
    for candidate in candidates:
        assert {item.findtext("p/b") for item in candidate.findall("ul/li")} == {"Because:", "But:"}


def test_alert_is_traced_down_a_linked_case_without_expanding_anything(tmp_path):
    pack = write_linked_packs(tmp_path)
    explanation = pack.explain(pack.attach(COLLAPSE_CASE, "tracing", BLOCK_CASE))
    alert = parse_rendering(explanation, "compact-map", pack).find("ul/li")
    finding = alert.find("ul/li[@data-argument='a:rule:block']/ul/li[@data-finding='heart_block']")
    assert finding.find("ul/li[@data-argument='a:tracing/summary:block']") is not None
    assert "148" in get_text(finding.find("ul/li[@data-finding='tracing/qrs']"))
    assert "tracing/block" in list_attributes(parse_rendering(explanation, "fragment", pack), "data-hypothesis")


@pytest.mark.parametrize(("example", "expected"), [("severe", "High risk"), ("urea_pending", "Undecided")])
def test_score_without_probabilities_is_rendered(example, expected):
    pack = argxai.load_pack(ROOT / "examples/scores/curb65")
    assert all(expected in get_text(parse_rendering(pack.explain(example), name, pack)) for name in FORMATS)


def test_reinstated_challenge_is_shown_and_can_be_answered(tloc):
    answers = [{"argument": f"a:challenge:{number}", "text": f"Answer {number}."} for number in range(1, 49)]
    explanation = tloc.explain(FAINT, challenges=[{"hypothesis": "syncope", "text": "First."}, *answers])
    assert "a:challenge:1" in list_attributes(parse_rendering(explanation, "compact-map", tloc), "data-argument")


def test_candidate_without_a_present_sign_is_undecided_and_its_reason_is_stated_once(tloc):
    explanation = tloc.explain({"age": 68})
    root = parse_rendering(explanation, "compact-map", tloc).findall("ul/li")[-1]
    assert root.findtext("p/span") == explanation.verdict.reasons[0].text
    assert root.find("ul/li").get("class") == "argxai-candidate argxai-undecided"
