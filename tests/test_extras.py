"""A missing optional dependency gives a message with the install command."""

import io
import sys
import tomllib
from importlib import import_module

import numpy as np
import pytest

from argxai import MissingExtra
from argxai.api.cds_hooks.tokens import TokenVerifier
from argxai.embeddings.projection import project_layer
from argxai.extras import EXTRA_MODULES, guard_optional_imports
from argxai.io.tables.formats import read_parquet
from argxai.studies.statistics import compute_fleiss_kappa
from support.manual import ROOT, list_code_spans


def test_extras_match_pyproject_and_docs():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]
    assert extras.pop("all") == [f"argxai[{','.join(sorted(extras))}]"]
    assert set(extras) == set(EXTRA_MODULES)
    assert set(extras) <= set(list_code_spans("docs/cli.md"))


@pytest.mark.parametrize(
    ("module_name", "extra", "call_feature"),
    [
        ("cryptography", "cds", lambda: TokenVerifier({})),
        ("sklearn.decomposition", "embeddings", lambda: project_layer(np.eye(3), "pca", 2, 0)),
        ("pyarrow", "parquet", lambda: read_parquet(io.BytesIO(), "cases.parquet")),
        ("statsmodels.stats.inter_rater", "studies", lambda: compute_fleiss_kappa([["a", "b"], ["a", "a"]])),
    ],
)
def test_missing_extra_gives_install_command(module_name, extra, call_feature, monkeypatch):
    monkeypatch.setitem(sys.modules, module_name, None)
    with pytest.raises(MissingExtra) as raised:
        call_feature()
    assert str(raised.value).endswith(f'pip install ".[{extra}]"')


def test_unrelated_import_error_propagates():
    with pytest.raises(ModuleNotFoundError, match="nonexistent_module"), guard_optional_imports("Training"):
        import_module("nonexistent_module")
