"""Subtypes: their probabilities, counterfactuals, verdicts, rules, dialogue and outputs."""

from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
import yaml
from sklearn.linear_model import LogisticRegression

import argxai
from argxai.families.bayes.conversion import add_hypothesis_variable
from argxai.families.bayes.model import BayesModel
from argxai.families.bayes.network import BayesianNetwork
from argxai.reports.markdown import to_markdown
from argxai.schema.errors import PackError
from argxai.testing import check_pack
from support.networks import build_network_spec, generate_random_network

HYPOTHESES = [
    {"id": "infection", "subtypes": [{"id": "viral"}, {"id": "bacterial", "dangerous": True}]},
    {"id": "allergy"},
]
# P(present) under viral, bacterial and allergy.
FREQUENCIES = {
    "fever": (0.8, 0.8, 0.02),
    "pus": (0.05, 0.9, 0.05),
    "runny_nose": (0.9, 0.1, 0.6),
    "itch": (0.05, 0.05, 0.9),
}
PRIOR = (0.35, 0.35, 0.3)
BACTERIAL_CASE = {"fever": "present", "pus": "present", "runny_nose": "absent", "itch": "absent"}
OPEN_CASE = {"fever": "present", "itch": "absent"}


def write_pack(directory, rules=None, alerts=None, **fields):
    classes = ["viral", "bacterial", "allergy"]
    variables = {"cause": {"states": classes, "rows": [{"p": list(PRIOR), "n": 500}]}}
    for name, (viral, bacterial, allergy) in FREQUENCIES.items():
        rows = [(["viral", "bacterial"], viral)] if viral == bacterial else [("viral", viral), ("bacterial", bacterial)]
        variables[name] = {
            "parents": ["cause"],
            "rows": [{"given": [given], "p": p, "n": 200} for given, p in (*rows, ("allergy", allergy))],
        }
    documents = {
        "network.yaml": {"target": "cause", "variables": variables},
        "pack.yaml": {
            "id": "throat",
            "model": {"kind": "bayes", "file": "network.yaml"},
            "hypotheses": HYPOTHESES,
            "findings": [{"id": name} for name in (*FREQUENCIES, "swab")],
        }
        | fields,
    } | ({"rules.yaml": {"rules": rules, "alerts": alerts or {}}} if rules else {})
    for name, document in documents.items():
        (directory / name).write_text(yaml.safe_dump(document))
    return argxai.load_pack(directory)


def create_rule(condition, conclusion):
    return {"id": "swab", "if": condition, "then": conclusion, "source": "a guideline", "says": "the swab is positive"}


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    return write_pack(tmp_path_factory.mktemp("throat"))


def test_probabilities_follow_bayes_rule(pack):
    joint = np.array(PRIOR)
    for name, state in BACTERIAL_CASE.items():
        joint *= np.array(FREQUENCIES[name]) if state == "present" else 1 - np.array(FREQUENCIES[name])
    viral, bacterial, allergy = joint / joint.sum()
    infection, other = pack.predict(BACTERIAL_CASE).hypotheses
    assert (infection.id, other.id, other.subtypes) == ("infection", "allergy", None)
    assert [infection.probability, other.probability] == pytest.approx([viral + bacterial, allergy], abs=1e-6)
    assert {item.id: item.probability for item in infection.subtypes} == pytest.approx(
        {"bacterial": bacterial, "viral": viral}, abs=2e-6
    )
    assert all(item.interval[0] <= item.probability <= item.interval[1] for item in infection.subtypes)


def test_shared_rows_do_not_widen_the_subtypes_intervals(pack):
    def compute_ratio_interval(case):
        model = pack.subtype_models.by_parent["infection"].model
        return model.intervals(pack.read(case))

    assert compute_ratio_interval(OPEN_CASE) == pytest.approx(compute_ratio_interval({}))


def test_clear_subtype_is_accepted_with_its_own_reason(pack):
    explanation = pack.explain(BACTERIAL_CASE)
    assert (explanation.verdict.hypothesis, explanation.verdict.subtype) == ("infection", "bacterial")
    weights = {item.finding: item.weight for item in explanation.evidence if item.kind == "attribution" and item.parent}
    assert weights == pytest.approx({"pus": np.log(18), "runny_nose": np.log(9), "fever": 0, "itch": 0}, abs=1e-5)
    assert "The likeliest kind is bacterial" in explanation.text
    assert "↳ bacterial" in to_markdown(explanation, pack)


@pytest.mark.parametrize("style", ["adaptive", "exclusion", "brief"])
@pytest.mark.parametrize("audience", ["expert", "patient"])
def test_open_subtype_is_said_in_every_style(pack, style, audience):
    explanation = pack.explain(OPEN_CASE, style=style, audience=audience)
    assert (explanation.verdict.hypothesis, explanation.verdict.subtype) == ("infection", None)
    [reason] = explanation.verdict.subtype_reasons
    assert reason.code == "close_call"
    assert reason.text in explanation.text


def test_next_question_separates_the_subtypes(pack):
    response = pack.next(OPEN_CASE)
    assert not response.stop
    assert response.questions[0].finding == "pus"


def test_subtype_falls_with_its_parent_but_not_the_reverse(pack):
    def challenge(hypothesis):
        return pack.explain(BACTERIAL_CASE, challenges=[{"hypothesis": hypothesis, "text": "I disagree."}]).verdict

    assert (challenge("infection").status, challenge("infection").subtype) == ("undecided", None)
    verdict = challenge("bacterial")
    assert (verdict.hypothesis, verdict.subtype) == ("infection", None)
    assert [reason.code for reason in verdict.subtype_reasons] == ["challenged"]


def test_dialogue_moves_follow_the_subtype(pack):
    response = pack.why(BACTERIAL_CASE, "viral")
    assert [item.finding for item in response.evidence_against] == ["pus", "runny_nose"]
    revision = pack.what_if(BACTERIAL_CASE, {"pus": "absent", "runny_nose": "present"})
    assert (revision.verdict_changed, revision.explanation.verdict.subtype) == (True, "viral")
    positions = pack.positions(BACTERIAL_CASE)
    assert (positions.hypotheses, positions.subtypes) == ([["infection"]], ["bacterial"])


@pytest.mark.parametrize(
    ("precedence", "expected_subtype"), [("neither", None), ("rules", "viral"), ("model", "bacterial")]
)
def test_rule_on_a_subtype_contests_only_its_siblings(tmp_path, precedence, expected_subtype):
    pack = write_pack(tmp_path, [create_rule("swab", "viral")], precedence=precedence)
    explanation = pack.explain(BACTERIAL_CASE | {"swab": "present"})
    assert (explanation.verdict.hypothesis, explanation.verdict.subtype) == ("infection", expected_subtype)
    assert "swab is positive" in explanation.text
    verdict = pack.explain({"itch": "present", "fever": "absent", "swab": "present"}).verdict
    assert (verdict.hypothesis, verdict.subtype) == ("allergy", None)


def test_rules_read_the_top_subtype_and_its_probability(tmp_path):
    pack = write_pack(
        tmp_path, [create_rule("top(infection) and top(bacterial) and probability(bacterial) > 90%", "bacterial")]
    )
    for case, expected in ((BACTERIAL_CASE, True), (OPEN_CASE, False)):
        assert any(argument.rule == "swab" for argument in pack.explain(case).graph.arguments) == expected


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"hypotheses": [{"id": "a", "subtypes": [{"id": "b"}]}, {"id": "c"}]}, "at least 2 subtypes"),
        ({"hypotheses": [{"id": "a", "subtypes": [{"id": "b"}, {"id": "c"}]}, {"id": "c"}]}, "must be unique"),
        ({"mode": "multilabel"}, "require mode 'exclusive'"),
        ({"hypotheses": [{"id": "a", "subtypes": [{"id": "b"}, {"id": "c"}]}, {"id": "d"}]}, "those of its network"),
    ],
)
def test_invalid_subtypes_are_refused(tmp_path, fields, message):
    with pytest.raises(PackError, match=message):
        write_pack(tmp_path, **fields)


def test_exported_network_has_the_hypotheses_as_its_target(pack):
    network = add_hypothesis_variable(pack.model.network, pack.spec)
    assert network.by_name["cause_class"].states == ("viral", "bacterial", "allergy")
    flat_pack = argxai.Pack.assemble(spec := build_network_spec(network), BayesModel(network, spec))
    assert flat_pack.predict(OPEN_CASE).probability("infection") == pack.predict(OPEN_CASE).probability("infection")


def create_random_pack(seed):
    """Return a pack on a random network with five classes, of which three are the subtypes of one hypothesis."""
    rng, network = np.random.default_rng(seed), generate_random_network(seed, max_parents=1)
    states = {variable.name: variable.states for variable in network.variables} | {"diagnosis": tuple("vwxyz")}
    variables = tuple(
        replace(
            variable,
            states=states[variable.name],
            table=rng.dirichlet(np.ones(len(states[variable.name])), [len(states[name]) for name in variable.parents]),
            sample_sizes=None,
        )
        for variable in network.variables
    )
    network = BayesianNetwork(variables, "diagnosis")
    hypotheses = [{"id": "v"}, {"id": "group", "subtypes": [{"id": name} for name in "zwx"]}, {"id": "y"}]
    spec = build_network_spec(network, hypotheses=hypotheses)
    case = {finding.id: str(rng.choice(finding.states)) for finding in spec.findings}
    return argxai.Pack.assemble(spec, BayesModel(network, spec)), case


def test_counterfactuals_have_the_fewest_changes_of_an_exhaustive_search():
    compared_hypotheses = set()
    for seed in range(25):
        pack, case = create_random_pack(seed)
        alternatives = {
            item.id: [state for state in item.states if state != case[item.id]] for item in pack.spec.findings
        }
        all_changes = [
            dict(zip(names, values, strict=True))
            for count in range(1, len(case) + 1)
            for names in combinations(case, count)
            for values in product(*(alternatives[name] for name in names))
        ]
        min_counts = {}
        for changes, prediction in zip(
            all_changes, pack.predict_many([case | item for item in all_changes]), strict=True
        ):
            for leader in (prediction.top, prediction.list_subtypes()[0].id):
                min_counts.setdefault(leader, len(changes))
        for item in pack.explain(case, target="group").evidence:
            if item.kind in ("counterfactual", "no_counterfactual"):
                assert (len(item.changes) if item.kind == "counterfactual" else None) == min_counts.get(item.hypothesis)
                compared_hypotheses.add(item.hypothesis)
    assert compared_hypotheses == {"group", *"vwxyz"}


def test_network_with_subtypes_conforms(pack):
    check_pack(pack, sample_count=12)


def test_saved_classifier_takes_subtypes(tmp_path):
    rng = np.random.default_rng(0)
    labels = rng.choice(["viral", "bacterial", "allergy"], 300)
    table = pd.DataFrame(
        {
            "temperature": 37 + 2 * (labels != "allergy") + rng.normal(0, 0.4, 300),
            "crp": 10 + 60 * (labels == "bacterial") + rng.normal(0, 8, 300),
        }
    )
    estimator = LogisticRegression(max_iter=2000).fit(table, labels)
    argxai.wrap(estimator, table, labels=labels, out=tmp_path / "pack")
    spec_path = tmp_path / "pack" / "pack.yaml"
    spec_path.write_text(yaml.safe_dump(yaml.safe_load(spec_path.read_text()) | {"hypotheses": HYPOTHESES}))
    pack, case = argxai.load_pack(tmp_path / "pack"), {"temperature": 39.0, "crp": 62.0}
    explanation = pack.explain(case)
    expected = dict(zip(estimator.classes_, estimator.predict_proba(pd.DataFrame([case]))[0], strict=True))
    assert explanation.prediction.probability("bacterial") == pytest.approx(expected["bacterial"], abs=1e-5)
    assert explanation.prediction.probability("infection") == pytest.approx(1 - expected["allergy"], abs=1e-5)
    assert (explanation.verdict.hypothesis, explanation.verdict.subtype) == ("infection", "bacterial")
    [counterfactual] = [item for item in explanation.evidence if item.kind == "counterfactual" and item.parent]
    assert pack.predict(case | counterfactual.changes).list_subtypes()[0].id == "viral"


def test_emergency_leaves_a_parent_accepted_only_with_its_dangerous_subtype(tmp_path):
    alerts = {"sepsis": {"severity": "emergency", "action": "act now"}}
    pack = write_pack(tmp_path, [create_rule("swab", "alert(sepsis)")], alerts)

    def explain(case, **options):
        return pack.explain(case | {"swab": "present"}, audience="patient", **options)

    accepted = explain(BACTERIAL_CASE)
    assert (accepted.verdict.hypothesis, accepted.verdict.subtype) == ("infection", "bacterial")
    assert "viral" not in accepted.text
    assert "Talk it over" not in accepted.text
    objection = {"hypothesis": "bacterial", "text": "I disagree."}
    viral_case = BACTERIAL_CASE | {"pus": "absent", "runny_nose": "present"}
    for explanation in (explain(OPEN_CASE), explain(viral_case), explain(BACTERIAL_CASE, challenges=[objection])):
        assert [reason.code for reason in explanation.verdict.reasons] == ["emergency"]
        assert "infection" not in explanation.text
