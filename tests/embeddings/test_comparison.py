import json
from xml.etree import ElementTree

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix

from argxai.embeddings.explorer import Embeddings
from argxai.schema.errors import ArgxaiError
from support.embeddings import build_embeddings, invoke_cli

DEFAULT_GROUPS = {"a": {"categories": ["predicted_positive"]}, "b": {"categories": ["rest"]}}


@pytest.fixture(scope="module")
def clusters(clusters_file):
    return Embeddings(clusters_file)


def test_compare_links_every_sentence_to_accepted_arguments(clusters, arrays):
    positive_count = int((arrays["probabilities@9"] > 0.5).sum())
    comparison = clusters.compare(DEFAULT_GROUPS)
    assert comparison.separable and comparison.balanced_accuracy > 0.99
    assert (
        f"In {positive_count} of group A's {positive_count} rows, against none of group B's "
        f"{400 - positive_count}, lactate is over 4."
    ) in comparison.text
    labels = {argument.id: argument.label for argument in comparison.graph.arguments}
    assert comparison.sentences
    assert all(labels[argument_id] == "in" for sentence in comparison.sentences for argument_id in sentence.arguments)
    assert {leaf.argument for leaf in comparison.tree.children} <= labels.keys()
    assert "gilt: lactate liegt über 4." in clusters.compare(DEFAULT_GROUPS | {"lang": "de"}).text


def split_randomly(row_ids, seed):
    shuffled_ids = np.random.default_rng(seed).permutation(row_ids).tolist()
    return {"a": {"ids": shuffled_ids[:200]}, "b": {"ids": shuffled_ids[200:]}}


def test_random_groups_are_rarely_separable(clusters, arrays):
    assert sum(clusters.compare(split_randomly(arrays["ids"], seed)).separable for seed in range(100)) <= 2


def test_inseparable_groups_have_defeated_paths(clusters, arrays):
    random_groups = split_randomly(arrays["ids"], 0)
    comparison = clusters.compare(random_groups | {"include": ["tree", "svg"]})
    assert not comparison.separable and comparison.text.startswith("These groups cannot be told apart")
    assert {
        argument.label for argument in comparison.graph.arguments if argument.scheme in ("sufficiency", "separation")
    } == {"out"}
    assert "Marks group" not in comparison.renderings["tree"]
    assert "nicht unterscheiden" in clusters.compare(random_groups | {"lang": "de"}).text
    with pytest.raises(ArgxaiError, match="no rules"):
        clusters.compare(random_groups | {"include": ["rules"]})


def test_compare_is_invariant_to_id_order(clusters, arrays):
    ids = arrays["ids"][:150].tolist()
    original_result, reordered_result = (
        clusters.compare({"a": {"ids": group_ids}, "b": DEFAULT_GROUPS["b"]})
        for group_ids in (ids, ids[::-1] + ids[:3])
    )
    assert original_result.model_dump_json() == reordered_result.model_dump_json()


@pytest.mark.parametrize(("view", "positive"), [("first@5", "ill"), ("second@9", "ill"), ("second@9", "well")])
def test_categories_depend_on_view_and_positive_hypothesis(clusters, arrays, view, positive):
    predicted_labels = np.where(arrays[f"probabilities@{view[-1]}"] > 0.5, "ill", "well")
    (_, false_positive), (false_negative, _) = confusion_matrix(
        arrays["truth"] == positive, predicted_labels == positive
    )
    error_groups = {"a": {"categories": ["false_positive"]}, "b": {"categories": ["false_negative"]}}
    tree = clusters.compare(error_groups | {"view": view, "positive": positive}).tree
    assert (tree.a, tree.b) == (false_positive, false_negative)


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"a": {"ids": []}}, "Group A has no rows"),
        ({"a": {}}, "Group A has neither ids nor categories"),
        ({"b": {"ids": ["p1", "p2", "p2"]}}, "Group B has too few rows for cross-validation: 2. Choose at least 10"),
        ({"b": {"categories": ["correct"]}}, "The groups overlap in .* such as 'p"),
        ({"a": {"categories": ["rest"]}}, "Only one group"),
        ({"a": {"ids": ["nobody"]}}, "no row 'nobody'"),
        ({"view": "second@8"}, "Did you mean 'second@"),
        ({"table": "other"}, "no table 'other'"),
        ({"depth": 0}, "depth"),
        ({"lang": "xx"}, "no language 'xx'"),
        ({"b": {"categories": ["rest"], "means": "flu"}}, "no hypothesis 'flu'"),
    ],
)
def test_compare_rejects_invalid_request_with_cause(clusters, overrides, message):
    with pytest.raises(ArgxaiError, match=message):
        clusters.compare(DEFAULT_GROUPS | overrides)


def test_feature_name_is_escaped(arrays, tmp_path):
    feature_name = "<b>{{ 7*7 }}</b> & co"
    embeddings = build_embeddings(arrays | {"feature_names": ["age", feature_name, "fever"]}, tmp_path / "named.npz")
    comparison = embeddings.compare(DEFAULT_GROUPS | {"include": ["tree"]})
    assert feature_name in comparison.text
    assert feature_name in " ".join(" ".join(ElementTree.fromstring(comparison.renderings["tree"]).itertext()).split())


def test_cli_compares_shows_and_plots_embeddings(clusters, clusters_file, arrays, tmp_path):
    stdout = invoke_cli("embeddings", "compare", clusters_file, "Predicted-positive", "--format", "json").stdout
    assert stdout == clusters.compare(DEFAULT_GROUPS).model_dump_json() + "\n"
    positive_mask = arrays["probabilities@9"] > 0.5
    (tmp_path / "ids.txt").write_text("\ufeff" + "\r\n".join(arrays["ids"][positive_mask][:30]) + "\r\n\r\n")
    negative_group_argument = "ids:" + ", ".join(arrays["ids"][~positive_mask][:20])
    assert (
        "(A 30, B 0) -> A"
        in invoke_cli(
            "embeddings", "compare", clusters_file, f"@{tmp_path / 'ids.txt'}", negative_group_argument
        ).stdout
    )
    assert json.loads(invoke_cli("embeddings", "show", clusters_file, "--json").stdout)["rows"] == 400
    assert "trustworthiness" in invoke_cli("embeddings", "show", clusters_file).stdout
    invoke_cli("embeddings", "plot", clusters_file, "--out", tmp_path / "grid.svg")
    assert "second, epoch 9" in (tmp_path / "grid.svg").read_text()
