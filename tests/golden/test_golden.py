"""Outputs that callers depend on, compared with recorded snapshots."""

import json

import pytest

from support.golden import SNAPSHOT_BUILDERS, SNAPSHOT_DIRECTORY


def flatten_json(node, path=""):
    if not node or not isinstance(node, dict | list):
        return {path: json.dumps(node) if isinstance(node, dict | list) else node}
    children = node.items() if isinstance(node, dict) else enumerate(node)
    return {leaf: value for key, child in children for leaf, value in flatten_json(child, f"{path}/{key}").items()}


@pytest.mark.parametrize("snapshot_name", SNAPSHOT_BUILDERS)
def test_output_matches_snapshot(snapshot_name):
    expected = flatten_json(json.loads((SNAPSHOT_DIRECTORY / f"{snapshot_name}.json").read_bytes()))
    actual = flatten_json(SNAPSHOT_BUILDERS[snapshot_name]())
    # The last digits of a neural network's output depend on the processor.
    assert actual == {
        path: pytest.approx(value, rel=1e-3, abs=1e-4) if isinstance(value, float) else value
        for path, value in expected.items()
    }
