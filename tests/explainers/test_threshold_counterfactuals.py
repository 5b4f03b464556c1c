import pytest
import yaml

import argxai
from argxai.testing import check_pack
from support.networks import write_random_pack


@pytest.mark.parametrize(("seed", "threshold"), [(0, 0.1), (1, 0.25), (2, 0.7), (3, 0.15)])
def test_network_counterfactuals_cross_the_threshold_and_their_proofs_hold(tmp_path, seed, threshold):
    write_random_pack(tmp_path, seed)
    document = yaml.safe_load((tmp_path / "pack.yaml").read_text())
    document["decision"] = {"positive": document["hypotheses"][0]["id"], "threshold": threshold}
    (tmp_path / "pack.yaml").write_text(yaml.safe_dump(document))
    check_pack(argxai.load_pack(tmp_path), sample_count=6, seed=seed)
