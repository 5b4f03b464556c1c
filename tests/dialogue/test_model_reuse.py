from unittest.mock import patch

import pytest

import argxai


@pytest.mark.parametrize("pack_id", ["ecg", "murmur", "auscultation"])
def test_changed_finding_reuses_analysis_of_recordings(pack_id):
    pack = argxai.load_pack(pack_id)
    example_name = next(iter(pack.list_example_files()))
    adult_case, child_case = (pack.read(example_name, {"age": age}) for age in (60, 6))
    with patch.object(pack.model, "analyze_case", wraps=pack.model.analyze_case) as analyze_case:
        response = pack.what_if(child_case, {"age": 60})
        assert analyze_case.call_count == 1
        pack.challenge(child_case, [{"finding": "age"}])
        assert analyze_case.call_count == 2
    assert response.explanation == pack.explain(adult_case)
