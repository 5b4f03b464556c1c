"""Load the Bayesian network of a pack."""

from pathlib import Path

from argxai.families.bayes.model import BayesModel
from argxai.families.bayes.serialization import read_network
from argxai.models.options import ModelOptions, parse_model_options
from argxai.schema.spec import PackSpec


def load_model(pack_directory: Path, spec: PackSpec) -> BayesModel:
    """Return the Bayesian network model of a pack.

    Args:
        pack_directory: Contains the network file.
        spec: Supplies the findings, the hypotheses and `model.file` (default `network.yaml`).

    Raises:
        PackError: If `model` has an unknown key, or the network file is invalid or inconsistent with `spec`.
        LimitError: If exact inference would exceed the memory limit.
    """
    if spec.model.options:  # building the validator would otherwise slow every cold start
        parse_model_options(spec, ModelOptions)
    return BayesModel(read_network(pack_directory / (spec.model.file or "network.yaml")), spec)
