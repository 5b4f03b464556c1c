"""Explain and challenge the study's appendix case.

An earlier EEG was read as epileptiform. The neurologist challenges that reading, and the probability of syncope rises.
"""

import json
from pathlib import Path

import argxai

pack = argxai.load_pack("tloc")
findings = json.loads(Path(__file__).with_name("appendix.json").read_text())["findings"]

referral_findings = findings | {"eeg_epileptiform": [{"source": "earlier EEG", "value": "present"}]}
print("As referred:", pack.explain(referral_findings).text, sep="\n", end="\n\n")
print("Why not epilepsy?", pack.why(referral_findings, "epilepsy").text, sep="\n", end="\n\n")

eeg_challenge = {"finding": "eeg_epileptiform", "source": "earlier EEG", "text": "Those are hypnagogic theta groups."}
revision = pack.challenge(referral_findings, [eeg_challenge])
print("I doubt that EEG.", revision.text, sep="\n", end="\n\n")

prior, posterior = (
    explanation.prediction.probability("syncope") for explanation in (revision.before, revision.explanation)
)
print(f"The odds on syncope rose from {prior / (1 - prior):.0f} to {posterior / (1 - posterior):.0f} to one.")
