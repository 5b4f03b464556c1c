"""Small packs and rule files for the tests of the rules engine."""

import yaml

from argxai.argumentation.graph_builder import GraphBuilder
from argxai.argumentation.rules import load_rules
from argxai.io.findings import FindingsReader
from argxai.schema.spec import PackSpec

SPEC = PackSpec.model_validate(
    {
        "id": "toy",
        "model": {"kind": "bayes"},
        "hypotheses": [{"id": "flu"}, {"id": "cold"}, {"id": "allergy"}],
        "findings": [
            *({"id": name} for name in ("fever", "cough", "rash", "ache")),
            {"id": "age", "states": []},
            {"id": "pain", "states": ["none", "mild", "very bad"]},
            {"id": "pulse", "states": ["slow", "normal", "fast"], "cuts": [60, 100]},
        ],
    }
)


def build_rule(rule_id, condition, conclusion, **extra_fields):
    return {
        "id": rule_id,
        "if": condition,
        "then": conclusion,
        "source": "a test",
        "says": f"{rule_id} says so",
        **extra_fields,
    }


def write_rules(output_directory, rules, claims="pqrst", spec=SPEC, **sections):
    document = {"claims": {name: {"says": f"{name} holds"} for name in claims}, **sections, "rules": rules}
    path = output_directory / "rules.yaml"
    path.write_text(yaml.dump(document, Dumper=yaml.CSafeDumper, sort_keys=False), encoding="utf-8")
    return load_rules(path, spec)


def apply_rules(rules, findings, probabilities=None, spec=SPEC):
    case = FindingsReader(spec).read_case(findings)
    graph_builder = GraphBuilder(case.findings)
    rules.apply_to_graph(graph_builder, case, probabilities or {})
    return graph_builder


def get_claim_labels(graph_builder):
    """Return the label of each claim that has an argument, keyed by names such as `p` and `not p`."""
    claim_names = {
        statement_id: statement_id.removeprefix("s:rule:").replace("not:", "not ")
        for statement_id in graph_builder.statements
    }
    return {
        claim_names[statement_id]: label
        for statement_id, label in graph_builder.compute_labels().statements.items()
        if ":" not in claim_names[statement_id]
    }
