from unittest.mock import patch

import pytest

import argxai
from argxai.protocols import resolve_lazy


@pytest.mark.parametrize("pack_id", ["ecg", "murmur", "auscultation"])
def test_adapter_analyzes_case_once(pack_id):
    pack = argxai.load_pack(pack_id)
    case = pack.read(next(iter(pack.list_example_files())))
    adapter = resolve_lazy(pack.family.embedding_adapter)(pack, pack.directory)
    with patch.object(pack.model, "analyze_case", wraps=pack.model.analyze_case) as analyze_case:
        processed_case = adapter.process_case(case)
        layer_outputs = [adapter.layer_reader.read_layers(inputs) for inputs in processed_case.network_inputs]
    assert analyze_case.call_count == 1
    assert layer_outputs and processed_case.features
    assert processed_case.probabilities.tolist() == pack.model.predict([case])[0].tolist()
