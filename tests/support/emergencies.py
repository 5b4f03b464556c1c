"""A small pack with benign and dangerous hypotheses, emergency alerts and screening questions."""

import yaml

import argxai
from support.rules import build_rule

HYPOTHESES = ("cold", "allergy", "pneumonia")
# The probability of each finding under each of HYPOTHESES.
LIKELIHOODS = {
    "runny_nose": (0.9, 0.6, 0.1),
    "sore_throat": (0.8, 0.1, 0.2),
    "itchy_eyes": (0.1, 0.9, 0.05),
    "fever": (0.2, 0.02, 0.9),
    "crackles": (0.02, 0.02, 0.6),
    "smoker": (0.1, 0.1, 0.8),
}
RED_FLAGS = ("stridor", "cyanosis", "wheeze", "leg_swelling")
COLD_CASE = {"runny_nose": "present", "sore_throat": "present"}
PNEUMONIA_CASE = {"fever": "present", "crackles": "present"}
ALERTS = {
    "airway": {"severity": "emergency", "group": "breathing", "action": "call the emergency team"},
    "oxygen": {"severity": "emergency", "group": "breathing", "action": "call the emergency team"},
    "asthma": {"severity": "urgent", "group": "breathing", "action": "review today"},
    "embolism": {"severity": "urgent", "other_cause": True, "action": "look for an embolism"},
}
ALERT_RULES = [
    build_rule(finding, finding, f"alert({alert})", says=f"there is {finding}")
    for finding, alert in zip(RED_FLAGS, ALERTS, strict=True)
]


def load_cough_pack(pack_directory, rules=(), sample_size=None, hypotheses=HYPOTHESES, **spec_fields):
    """Write and load the pack. `sample_size` gives its probabilities credible intervals."""
    sample_fields = {"n": sample_size} if sample_size else {}
    variables = {
        name: {
            "parents": ["diagnosis"],
            "rows": [{"given": [state], "p": p, **sample_fields} for state, p in zip(hypotheses, row, strict=True)],
        }
        for name, row in LIKELIHOODS.items()
    }
    variables["diagnosis"] = {"states": list(hypotheses), "rows": [{"p": [0.6, 0.2, 0.2], **sample_fields}]}
    spec = {
        "id": "cough",
        "model": {"kind": "bayes", "file": "network.yaml"},
        "hypotheses": [{"id": name, "dangerous": name == "pneumonia"} for name in hypotheses],
        "findings": [{"id": name} for name in (*LIKELIHOODS, *RED_FLAGS, "infiltrate", "pollen_test")],
        "screening": [{"id": "danger", "findings": list(RED_FLAGS), "ask": {"en": "ask about danger signs"}}],
        **spec_fields,
    }
    documents = {
        "pack": spec,
        "network": {"target": "diagnosis", "variables": variables},
        "rules": {"alerts": ALERTS, "rules": [*ALERT_RULES, *rules]},
    }
    for name, document in documents.items():
        (pack_directory / f"{name}.yaml").write_text(yaml.safe_dump(document), encoding="utf-8")
    return argxai.load_pack(pack_directory)
