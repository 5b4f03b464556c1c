import argxai
from argxai.families.diagramnet.details import MurmurDetails
from argxai.families.series.details import NativeGuideDetails
from argxai.schema.evidence import Counterfactual


def test_optional_key_is_omitted_and_required_null_is_written():
    assert list(MurmurDetails(beats=4, phase=None).to_dict().items()) == [("phase", None), ("beats", 4)]
    details = MurmurDetails(both_phases=False, beats=4, timing="mid", phase="systole").to_dict()
    assert list(details) == ["phase", "timing", "beats", "both_phases"]


def test_stored_details_round_trip(tmp_path):
    pack = argxai.load_pack("ecg")
    explanation_path = tmp_path / "explanation.json"
    explanation_path.write_text(pack.explain(next(iter(pack.list_example_files()))).model_dump_json(), encoding="utf-8")
    evidence = argxai.load_explanation(explanation_path).evidence
    counterfactual = next(item for item in evidence if isinstance(item, Counterfactual))
    details = NativeGuideDetails.from_evidence(counterfactual)
    assert details.parts[0].size > 0
    assert list(details.to_dict().items()) == list(counterfactual.details.items())
