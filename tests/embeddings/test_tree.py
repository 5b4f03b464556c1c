import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import hypergeom
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.tree import DecisionTreeClassifier

from argxai.embeddings.bins import FeatureBins
from argxai.embeddings.paths import find_paths
from argxai.embeddings.rules import export_rules
from argxai.embeddings.tables import FeatureTable, build_feature_spec
from argxai.embeddings.tree import assign_group_folds, compute_critical_count, separate_groups
from argxai.embeddings.tree_arguments import TreeArgumentBuilder
from argxai.pack import Pack
from argxai.schema.spec import Finding, ModelSpec


def build_numeric_table(codes):
    return FeatureTable(
        tuple(Finding(id=f"x{column_index}", states=()) for column_index in range(codes.shape[1])), codes
    )


def fit_tree(bins, group_b_mask, max_depth=3, min_leaf_size=5, patients=None):
    groups = np.flatnonzero(~group_b_mask), np.flatnonzero(group_b_mask)
    folds = assign_group_folds(groups, np.arange(len(group_b_mask)) if patients is None else patients)
    return separate_groups(bins, groups, folds, max_depth, min_leaf_size), groups, folds


def iter_nodes(node, depth=0):
    yield node, depth
    for child in node.children:
        yield from iter_nodes(child, depth + 1)


@pytest.mark.parametrize("seed", range(4))
def test_tree_and_cross_validation_match_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    codes = rng.integers(12, size=(3000, 5)).astype(float)
    group_b_mask = codes[:, 0] * codes[:, 1] / 10 + codes[:, 2] + rng.normal(0, 3, 3000) > 11
    separation, groups, folds = fit_tree(FeatureBins.from_table(build_numeric_table(codes)), group_b_mask)

    reference_tree = DecisionTreeClassifier(max_depth=3, min_samples_leaf=5, class_weight="balanced", random_state=0)
    predicted_b_mask = reference_tree.fit(codes, group_b_mask).predict(codes)
    leaves = [node for node, _ in iter_nodes(separation.tree) if not node.children and node.group]
    assert np.sum([leaf.counts for leaf in leaves], axis=0).tolist() == [
        predicted_b_mask[~group_b_mask].sum(),
        predicted_b_mask[group_b_mask].sum(),
    ]
    row_indices = np.concatenate(groups)
    held_out_predictions = cross_val_predict(
        reference_tree, codes[row_indices], group_b_mask[row_indices], cv=PredefinedSplit(np.concatenate(folds))
    )
    assert separation.balanced_accuracy == pytest.approx(
        balanced_accuracy_score(group_b_mask[row_indices], held_out_predictions)
    )


@given(st.integers(1, 3000), st.integers(1, 3000), st.floats(0, 1))
def test_critical_count_equals_hypergeometric_quantile(group_size, opposite_size, sample_fraction):
    sample_size = round(sample_fraction * (group_size + opposite_size))
    critical_count, distribution = (
        compute_critical_count(sample_size, group_size, opposite_size),
        hypergeom(group_size + opposite_size, group_size, sample_size),
    )
    assert distribution.sf(critical_count) <= 0.001 + 1e-9
    assert distribution.sf(critical_count - 1) > 0.001 - 1e-9


def test_random_groups_are_inseparable_despite_overfitting():
    rng = np.random.default_rng(0)
    bins = FeatureBins.from_table(build_numeric_table(rng.normal(size=(120, 10))))
    separations = [fit_tree(bins, rng.permutation(120) < rng.integers(12, 60))[0] for _ in range(100)]
    assert all(separation.tree.children for separation in separations)
    assert sum(separation.separable for separation in separations) <= 2


def test_patient_rows_are_assigned_to_one_fold():
    rng = np.random.default_rng(0)
    patients = np.repeat(np.arange(40), 4)
    _, groups, folds = fit_tree(
        FeatureBins.from_table(build_numeric_table(rng.normal(size=(160, 2)))), rng.random(160) < 0.5, patients=patients
    )
    assert len(set(zip(patients[np.concatenate(groups)], np.concatenate(folds), strict=True))) == 40


def test_tree_separates_small_outlier_group():
    values = np.random.default_rng(0).normal(size=(20_000, 1))
    values[:15] += 30
    assert (
        fit_tree(FeatureBins.from_table(build_numeric_table(values)), np.arange(20_000) < 15)[0].balanced_accuracy
        > 0.99
    )


class UniformModel:
    explainers = ()

    def predict(self, cases):
        return np.full((len(cases), 2), 0.5)


@pytest.mark.parametrize("seed", range(6))
def test_exported_rules_fire_on_exactly_the_leaf_rows(seed, tmp_path):
    rng = np.random.default_rng(seed)
    columns = (
        Finding(id="serum Na+", states=()),
        Finding(id="skin", states=("warm", "not sure", "it's <cold>")),
        Finding(id="and", states=("0", "1")),
        Finding(id="tiny", states=()),
    )
    codes = np.column_stack(
        [rng.normal(0, 500, 300), rng.integers(3, size=300), rng.integers(2, size=300), rng.random(300) * 1e-6]
    )
    feature_masks = [abs(codes[:, 0]) < 300, codes[:, 1] == seed % 3, codes[:, 2] == 1, codes[:, 3] > 5e-7]
    missing_mask = rng.random(codes.shape) < 0.15
    group_b_mask = feature_masks[seed % 4] & feature_masks[(seed + 1) % 4] | (missing_mask[:, 0] & (seed > 2))
    table = FeatureTable(columns, np.where(missing_mask, np.nan, codes))
    argument_builder = TreeArgumentBuilder("features", table, {}, None)
    comparison = argument_builder.build_comparison(
        fit_tree(argument_builder.bins, group_b_mask, max_depth=4, min_leaf_size=7)[0], "en"
    )

    for node, depth in iter_nodes(comparison.tree):
        assert depth <= 4 and node.a + node.b >= 7
        assert len({child.group for child in node.children if not child.children}) == sum(
            not child.children for child in node.children
        )
    (tmp_path / "rules.yaml").write_text(export_rules(comparison, argument_builder, {"a": None, "b": "b"}))
    pack = Pack.assemble(
        build_feature_spec(columns).model_copy(update={"model": ModelSpec(kind="tabular")}),
        UniformModel(),
        rules=tmp_path / "rules.yaml",
    )
    arguments_by_row = [
        pack.evaluate({"findings": table.decode_row(row_index)}).graph_builder.arguments for row_index in range(300)
    ]
    significant_paths = [path for path in find_paths(comparison.tree) if path.is_significant]
    assert len(significant_paths) > 1
    for rule_number, path in enumerate(significant_paths, 1):
        fired_mask = np.array(
            [f"a:rule:tree_{path.leaf.group}_{rule_number}" in row_arguments for row_arguments in arguments_by_row]
        )
        assert (fired_mask[~group_b_mask].sum(), fired_mask[group_b_mask].sum()) == (path.leaf.a, path.leaf.b)
