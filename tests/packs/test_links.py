"""Linked packs: supplied findings, conflicts, the joint graph and the dialogue."""

import pytest

from argxai.argumentation.grounded import label_graph
from argxai.schema.errors import ArgxaiError, OptionError, PackError
from argxai.testing import check_pack
from argxai.testing.checks.text import assert_traceability
from support.links import BLOCK_CASE, COLLAPSE_CASE, LINK, NORMAL_CASE, trace_premises, write_linked_packs


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    return write_linked_packs(tmp_path_factory.mktemp("packs"))


@pytest.fixture(scope="module")
def block_case(pack):
    return pack.attach(COLLAPSE_CASE, "tracing", BLOCK_CASE)


def assert_consistent(explanation):
    """Assert that every id resolves, and that the labels are those of the joint graph."""
    assert [assertion.message for assertion in assert_traceability(explanation) if not assertion.is_true] == []
    graph = explanation.graph
    statement_ids, argument_ids = [item.id for item in graph.statements], [item.id for item in graph.arguments]
    _, labels = label_graph(
        len(statement_ids),
        [statement_ids.index(item.conclusion) for item in graph.arguments],
        [list(map(statement_ids.index, item.premises)) for item in graph.arguments],
        [(argument_ids.index(item.source), argument_ids.index(item.target)) for item in graph.attacks],
    )
    assert labels == [item.label for item in graph.arguments]


def test_alert_traces_to_the_linked_measurement(pack, block_case):
    explanation = pack.explain(block_case)
    [alert] = explanation.alerts
    premises = trace_premises(explanation.graph, alert.arguments[0])
    assert {"s:tracing/diagnosis:block", "s:tracing/observed:qrs:148.0"} <= premises
    assert explanation.verdict.hypothesis == "arrhythmia"
    assert explanation.prediction == pack.predict(block_case) == pack.predict(COLLAPSE_CASE | {"heart_block": "yes"})
    assert explanation.linked["tracing"].verdict.hypothesis == "block"
    assert "Tracing: Block is most likely" in explanation.text
    assert_consistent(explanation)


@pytest.mark.parametrize(
    "challenge",
    [
        {"finding": "tracing/qrs"},
        {"finding": "qrs"},
        {"hypothesis": "block", "text": "The leads were misplaced."},
        {"argument": "a:tracing/model", "text": "It was not validated here."},
        {"argument": "a:tracing/observed:qrs", "question": "observed"},
        {"finding": "heart_block", "source": "tracing"},
    ],
)
def test_challenge_withdraws_what_rests_on_its_target(pack, block_case, challenge):
    response = pack.challenge(block_case, [challenge])
    explanation = response.explanation
    assert ("heart_block" in explanation.findings, explanation.alerts) == (False, [])
    assert "this alert applies: “Urgent: refer to cardiology." in response.text
    assert "heart_block" in response.withdrawn
    assert {change.argument: change.after for change in response.arguments}["a:report:heart_block:tracing"] == "out"
    assert_consistent(explanation)

    counter = {"argument": "a:challenge:1", "text": "It was confirmed."}
    restored = pack.explain(block_case, challenges=[challenge, counter])
    assert (restored.findings["heart_block"], len(restored.alerts)) == ("present", 1)
    assert_consistent(restored)


def test_undecided_hypothesis_supplies_nothing(pack):
    case = pack.attach(COLLAPSE_CASE, "tracing", {"notched": "present", "narrow": "present", "qrs": 120})
    explanation = pack.explain(case)
    assert explanation.linked["tracing"].verdict.status == "undecided"
    assert explanation.findings == COLLAPSE_CASE


def test_shared_age_reaches_the_linked_pack(pack):
    child_case = pack.attach(COLLAPSE_CASE | {"age": 6}, "tracing", BLOCK_CASE)
    assert "heart_block" not in pack.explain(child_case).findings
    assert pack.what_if(child_case, {"age": 60}).explanation.findings["heart_block"] == "present"


def test_normal_reading_yields_to_the_clinician(pack):
    explanation = pack.explain(pack.attach({"heart_block": "yes", "pause": "yes"}, "tracing", NORMAL_CASE))
    assert explanation.findings == {"heart_block": "present", "pause": "present"}
    assert [alert.id for alert in explanation.alerts] == ["cardiology"]
    assert "disagree (clinician: present; tracing: absent)" in explanation.text
    assert_consistent(explanation)


def test_abnormal_reading_against_the_clinician_is_disputed_and_alerts(pack):
    explanation = pack.explain(pack.attach(COLLAPSE_CASE | {"heart_block": "no"}, "tracing", BLOCK_CASE))
    assert "heart_block" not in explanation.findings
    assert [alert.id for alert in explanation.alerts] == ["cardiology"]
    assert "disagree (clinician: absent; tracing: present)" in explanation.text
    assert_consistent(explanation)


@pytest.mark.parametrize(
    ("own_qt", "linked_qt", "expected_state", "has_alert", "has_conflict"),
    [
        (None, 0.51, "long", True, False),
        (None, 0.48, "long", False, False),
        (455, 0.47, "normal", False, False),
        (520, 0.4, "long", True, True),
        (400, 0.52, None, True, True),
    ],
)
def test_measurement_is_converted_and_compared(pack, own_qt, linked_qt, expected_state, has_alert, has_conflict):
    explanation = pack.explain(pack.attach({"qt": own_qt}, "tracing", NORMAL_CASE | {"qt": linked_qt}))
    assert explanation.findings.get("qt") == expected_state
    assert (bool(explanation.alerts), "disagree" in explanation.text) == (has_alert, has_conflict)


@pytest.mark.parametrize("audience", ["expert", "patient"])
def test_linked_emergency_comes_first_and_withholds_a_benign_verdict(pack, audience):
    case = pack.attach(COLLAPSE_CASE, "tracing", {"elevation": "present"})
    assert pack.explain(COLLAPSE_CASE).verdict.hypothesis == "faint"
    for response in (pack.next(case, audience=audience), pack.why(case, audience=audience)):
        explanation = response.explanation
        assert [(alert.id, alert.severity) for alert in explanation.alerts] == [("tracing/infarct", "emergency")]
        assert response.text.startswith(explanation.alerts[0].text)
        assert explanation.verdict.status == "undecided"
        assert_consistent(explanation)
    assert pack.explain(case, challenges=[{"finding": "elevation"}]).verdict.hypothesis == "faint"


def test_every_move_takes_a_linked_case(pack, block_case):
    assert pack.why(block_case).hypothesis == "arrhythmia"
    response = pack.why(block_case, "tracing/block")
    assert (response.hypothesis, {item.finding for item in response.evidence_for}) == (
        "tracing/block",
        {"notched", "narrow"},
    )
    revision = pack.what_if(block_case, {"tracing/notched": "absent", "narrow": "present"})
    assert (revision.verdict_changed, revision.explanation.findings["heart_block"]) == (True, "absent")
    assert pack.what_if(block_case, {"heart_block": "absent"}).explanation.findings["heart_block"] == "absent"
    assert "heart_block" not in [question.finding for question in pack.next(block_case).questions]
    assert pack.sufficient(block_case).findings == {"heart_block": "present"}
    assert pack.positions(block_case).hypotheses == [["arrhythmia"]]


def test_linked_cases_conform(pack, block_case):
    conflicting_case = pack.attach({"heart_block": "yes"}, "tracing", NORMAL_CASE)
    report = check_pack(pack, [block_case, conflicting_case], sample_count=2)
    assert report.results["check_links"].assertion_count > 0


def test_invalid_input_names_the_link(pack):
    with pytest.raises(OptionError, match="has no link 'traceing'"):
        pack.attach(COLLAPSE_CASE, "traceing", BLOCK_CASE)
    with pytest.raises(ArgxaiError, match=r"^tracing: 'qrs' must be a number") as info:
        pack.attach(COLLAPSE_CASE, "tracing", {"qrs": "wide"})
    assert info.value.field == "tracing.findings.qrs"


@pytest.mark.parametrize(
    ("supply", "message"),
    [
        ({"finding": "pause", "state": "present", "accepted": ["blok"]}, "names the hypothesis 'blok'"),
        ({"finding": "pause", "state": "present", "alerts": ["stemi"]}, "names the alert 'stemi'"),
        ({"finding": "qt", "value_of": "qtc"}, "names the finding 'qtc'"),
        ({"finding": "pause", "state": "yes", "accepted": ["block"]}, "unknown state 'yes'"),
        ({"finding": "pause", "state": "present"}, "needs accepted, rejected or alerts"),
    ],
)
def test_invalid_link_is_refused(tmp_path, supply, message):
    with pytest.raises(PackError, match=message):
        write_linked_packs(tmp_path, LINK | {"supplies": [supply]}).get_linked("tracing")
