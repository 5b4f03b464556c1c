"""The export list, and the import paths that the user docs show."""

from importlib import import_module

import pytest

import argxai

DOCUMENTED_NAMES = [
    "argxai.argumentation.grounded.label_graph",
    "argxai.batch.job.open_batch",
    "argxai.cohort.html.render_cohort_html",
    "argxai.cohort.job.summarize_cohort",
    "argxai.embeddings.arrays.from_arrays",
    "argxai.embeddings.building.build",
    "argxai.embeddings.explorer.Embeddings",
    "argxai.figures.argument_map.draw_argument_map",
    "argxai.figures.ecg.changed_signal",
    "argxai.models.base.IntervalModel",
    "argxai.models.base.Model",
    "argxai.models.base.RowModel",
    "argxai.schema.case.Case",
    "argxai.schema.case.SignalHints",
    "argxai.schema.evidence.Attribution",
    "argxai.schema.evidence.Check",
    "argxai.schema.spec.PackSpec",
    "argxai.studies.analysis.analyze",
    "argxai.studies.building.build",
    "argxai.studies.building.build_from_file",
    "argxai.studies.folders.write_study",
    "argxai.training.evaluation.evaluate",
    "argxai.training.networks.importing.import_network",
    "argxai.training.networks.learning.learn_pack",
    "argxai.training.networks.updating.update_pack",
]


def test_export_list_is_pinned():
    assert argxai.__all__ == [
        "ArgxaiError",
        "CaseError",
        "Challenge",
        "Explanation",
        "ImpossibleCase",
        "LimitError",
        "MissingExtra",
        "OptionError",
        "Pack",
        "PackError",
        "Prediction",
        "TemplateError",
        "UnknownPack",
        "VersionMismatch",
        "load_explanation",
        "load_pack",
        "shipped_packs",
        "verify",
        "wrap",
    ]
    assert [getattr(argxai, name).__name__ for name in argxai.__all__] == argxai.__all__


@pytest.mark.parametrize("qualified_name", DOCUMENTED_NAMES)
def test_documented_name_is_defined_in_documented_module(qualified_name):
    module_name, _, name = qualified_name.rpartition(".")
    assert getattr(import_module(module_name), name).__module__ == module_name


@pytest.mark.parametrize("format_name", ["aif", "aif_json", "apx", "argdown", "dot", "networkx", "pyarg"])
def test_exports_package_provides_documented_function(format_name):
    assert callable(getattr(import_module("argxai.argumentation.exports"), f"to_{format_name}"))
