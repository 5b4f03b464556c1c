"""The key `admits` of an emergency alert."""

import pytest
import yaml

import argxai
from argxai.schema.errors import PackError
from support.emergencies import COLD_CASE, load_cough_pack

ALLERGY_CASE = {"runny_nose": "present", "itchy_eyes": "present"}


def load_pack_with_admits(pack_directory, alert_id, admitted_ids):
    load_cough_pack(pack_directory)
    rules_path = pack_directory / "rules.yaml"
    document = yaml.safe_load(rules_path.read_text())
    document["alerts"][alert_id]["admits"] = admitted_ids
    rules_path.write_text(yaml.safe_dump(document))
    return argxai.load_pack(pack_directory)


def test_hypothesis_is_accepted_only_if_every_emergency_admits_it(tmp_path):
    pack, stridor = load_pack_with_admits(tmp_path, "airway", ["allergy"]), {"stridor": "present"}
    explanation = pack.explain(ALLERGY_CASE | stridor)
    assert (explanation.verdict.hypothesis, explanation.set_aside) == ("allergy", ["cold", "pneumonia"])
    assert pack.explain(COLD_CASE | stridor).verdict.status == "undecided"
    assert pack.explain(ALLERGY_CASE | stridor | {"cyanosis": "present"}).verdict.status == "undecided"


@pytest.mark.parametrize(
    ("alert_id", "admitted_ids", "message"),
    [("airway", ["alergy"], "not a hypothesis"), ("asthma", ["allergy"], "requires severity 'emergency'")],
)
def test_invalid_admits_is_refused(tmp_path, alert_id, admitted_ids, message):
    with pytest.raises(PackError, match=message):
        load_pack_with_admits(tmp_path, alert_id, admitted_ids)
