"""A pack for a collapse, with a link to a small pack that reads a tracing from findings."""

import yaml

import argxai


def build_network(target_states, frequencies):
    """Return a naive Bayes network with a uniform prior. `frequencies` gives P(present) for each target state."""
    variables = {
        "target": {"states": target_states, "rows": [{"p": [1 / len(target_states)] * len(target_states), "n": 900}]}
    }
    for name, probabilities in frequencies.items():
        rows = [{"given": [state], "p": p, "n": 900} for state, p in zip(target_states, probabilities, strict=True)]
        variables[name] = {"parents": ["target"], "rows": rows}
    return {"target": "target", "variables": variables}


def build_rule(rule_id, condition, alert, text):
    return {
        "id": rule_id,
        "if": condition,
        "then": f"alert({alert})",
        "strict": True,
        "source": "a guideline",
        "says": text,
    }


LINK = {
    "pack": "../tracing",
    "shares": ["age"],
    "supplies": [
        {"finding": "heart_block", "state": "present", "accepted": ["block"], "rests_on": ["qrs"]},
        {"finding": "heart_block", "state": "absent", "rejected": ["block"]},
        {"finding": "abnormal_tracing", "state": "absent", "accepted": ["normal"]},
        {"finding": "qt", "value_of": "qt", "tolerance": 20},
    ],
}
BLOCK_CASE = {"notched": "present", "narrow": "absent", "qrs": 148}
NORMAL_CASE = {"notched": "absent", "narrow": "present", "qrs": 90}
COLLAPSE_CASE = {"sweating": "present"}


def write_linked_packs(directory, link=LINK):
    """Write the packs `collapse` and `tracing`, and return the first."""
    model, age = {"kind": "bayes", "file": "network.yaml"}, {"id": "age", "states": [], "unit": "years"}
    documents = {
        "tracing/network.yaml": build_network(["block", "normal"], {"notched": (0.9, 0.05), "narrow": (0.05, 0.9)}),
        "tracing/pack.yaml": {
            "id": "tracing",
            "model": model,
            "hypotheses": [{"id": "block"}, {"id": "normal"}],
            "findings": [
                *({"id": name} for name in ("notched", "narrow", "elevation")),
                {"id": "qrs", "states": [], "unit": "ms"},
                {"id": "qt", "states": [], "unit": "s"},
                age | {"range": [18, 120]},
            ],
        },
        "tracing/rules.yaml": {
            "alerts": {"infarct": {"severity": "emergency", "action": "call the catheter laboratory"}},
            "rules": [build_rule("elevation", "elevation", "infarct", "the ST segment is elevated")],
        },
        "collapse/network.yaml": build_network(
            ["faint", "arrhythmia"], {"sweating": (0.8, 0.1), "heart_block": (0.005, 0.6)}
        ),
        "collapse/pack.yaml": {
            "id": "collapse",
            "model": model,
            "hypotheses": [{"id": "faint"}, {"id": "arrhythmia", "dangerous": True}],
            "findings": [
                *({"id": name} for name in ("sweating", "heart_block", "abnormal_tracing", "pause")),
                {"id": "qt", "states": ["normal", "long"], "cuts": [460], "unit": "ms"},
                age,
            ],
            "forbidden": [{"abnormal_tracing": "absent", "pause": "present"}],
            "links": {"tracing": link},
        },
        "collapse/rules.yaml": {
            "alerts": {"cardiology": {"severity": "urgent", "action": "refer to cardiology"}},
            "rules": [
                build_rule("block", "heart_block", "cardiology", "there is a heart block"),
                build_rule("long_qt", "qt >= 500", "cardiology", "the QT interval is long"),
            ],
        },
    }
    for name, document in documents.items():
        (directory / name).parent.mkdir(exist_ok=True)
        (directory / name).write_text(yaml.safe_dump(document))
    return argxai.load_pack(directory / "collapse")


def trace_premises(graph, argument_id):
    """Return the ids of all statements beneath an argument, through the arguments that stand."""
    pending_ids = list(next(argument for argument in graph.arguments if argument.id == argument_id).premises)
    for statement_id in pending_ids:
        for argument in graph.arguments:
            if argument.conclusion == statement_id and argument.label == "in":
                pending_ids += [premise for premise in argument.premises if premise not in pending_ids]
    return set(pending_ids)
