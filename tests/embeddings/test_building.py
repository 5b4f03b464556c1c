import json
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from scipy.stats import ortho_group
from sklearn.manifold import trustworthiness

from argxai.embeddings.arrays import from_arrays, read_arrays
from argxai.embeddings.explorer import Embeddings
from argxai.embeddings.projection import compute_linear_cka, project_layer
from argxai.embeddings.sources import join_features, join_true_labels
from argxai.embeddings.tables import join_table
from argxai.models.embedding_adapter import EmbeddingDataSource
from argxai.schema.errors import ArgxaiError, CaseError, MissingExtra, OptionError
from support.embeddings import build_embeddings, invoke_cli


def test_build_is_deterministic(arrays, clusters_file, tmp_path):
    np.savez(tmp_path / "arrays.npz", **arrays)
    invoke_cli("embeddings", "build", tmp_path / "arrays.npz", "--out", tmp_path / "again", "--method", "pca")
    assert (tmp_path / "again").read_bytes() == clusters_file.read_bytes()


def test_views_report_trustworthiness_and_cka(arrays, clusters_file):
    embeddings = Embeddings(clusters_file)
    *_, view = views = embeddings.get_overview().views
    assert [listed_view.id for listed_view in views] == ["first@5", "second@5", "first@9", "second@9"]
    points = embeddings.get_points()
    expected = trustworthiness(arrays["second@9"], np.column_stack([points.x, points.y]), n_neighbors=10)
    assert view.trustworthiness == pytest.approx(expected, abs=1e-3)
    assert view.likeness["first@9"] > 0.9 > 0.1 > view.likeness["first@5"]


@pytest.mark.parametrize("shape", [(60, 5), (20, 50)])
def test_linear_cka_matches_definition(shape):
    first_layer, second_layer = np.random.default_rng(0).normal(size=(2, *shape))
    centring_matrix = np.eye(len(first_layer)) - 1 / len(first_layer)
    first_gram, second_gram = (
        centring_matrix @ layer @ layer.T @ centring_matrix for layer in (first_layer, second_layer)
    )
    assert compute_linear_cka(first_layer, second_layer) == pytest.approx(
        np.trace(first_gram @ second_gram)
        / np.sqrt(np.trace(first_gram @ first_gram) * np.trace(second_gram @ second_gram)),
        abs=1e-4,
    )
    assert compute_linear_cka(first_layer, 3 * first_layer @ ortho_group.rvs(shape[1], random_state=0) + 1) == 1


def test_pca_preserves_planar_layer_and_offsets_duplicates():
    planar_layer = np.random.default_rng(0).normal(size=(50, 2)).astype(np.float32)
    points, trustworthiness_score, neighbour_recall = project_layer(np.repeat(planar_layer, 3, axis=0), "pca", 10, 0)
    assert (trustworthiness_score, neighbour_recall) == (1, 1)
    assert 0.001 < pdist(points[:3]).min() <= pdist(points[:3]).max() < 0.02


@pytest.mark.umap
def test_umap_clusters_by_correlation_and_embeds_zero_rows(monkeypatch):
    if "numba" not in sys.modules:
        monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")  # compiling would take a minute
    rng = np.random.default_rng(0)
    cluster_labels = np.arange(24) % 2
    values = (np.array([[1, 0, 1, 0], [0, 1, 0, 1]])[cluster_labels] + rng.random((24, 4)) / 5) * rng.uniform(
        0.01, 50, (24, 1)
    )
    points = project_layer(np.vstack([values, np.zeros(4)]).astype(np.float32), "umap", 4, 0).points
    assert np.isfinite(points).all()
    nearest_indices = (np.linalg.norm(points[:24, None] - points[:24], axis=2) + 9 * np.eye(24)).argmin(axis=1)
    assert (cluster_labels[nearest_indices] == cluster_labels).all()


def test_missing_umap_error_names_extra(arrays, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "umap", None)
    with pytest.raises(MissingExtra, match=r"--method pca.*\.\[umap\]"):
        build_embeddings(arrays, tmp_path / "x.npz", method="umap")


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"second@9": np.ones((399, 3)).cumsum(0)}, "'second@9' has 399 rows, but 'first@5' has 400"),
        ({"truth": ["ill"] * 7}, "'truth' has 7 rows"),
        ({"second@9": [[1, 2], [3]]}, "unequal length"),
        ({"second@9": np.insert(np.ones((399, 2)), 16, np.nan, axis=0)}, "NaN.*first in row 17"),
        ({"second@9": np.tile([0, 3.5], (400, 1))}, "'second@9' are constant"),
        ({"second@9": np.ones((400, 2, 2))}, "rows by units"),
        ({"truht": np.ones(400)}, "Did you mean 'truth'"),
        ({"second@late": np.eye(400)}, "no epoch"),
        ({"second@7": np.eye(400)}, "no probabilities for the epoch of 'second@7'"),
        ({"probabilities@9": np.linspace(-3, 3, 400)}, "not logits"),
        ({"ids": ["x"] * 400}, "Several rows have the id 'x'"),
        ({"truth": ["sick"] * 400}, "'sick' in 'truth' is not a hypothesis"),
        ({"feature_names": ["age"]}, "one of 'feature_names' for each"),
        ({"format": 2}, "Upgrade"),
    ],
)
def test_from_arrays_rejects_invalid_array_by_name(arrays, overrides, message):
    with pytest.raises(CaseError, match=message):
        from_arrays(arrays | overrides)


def test_true_labels_parse_identically_in_every_encoding(arrays):
    positive_mask = arrays["truth"] == "ill"
    encodings = [
        positive_mask,
        positive_mask.astype(float),
        positive_mask.astype(int)[:, None],
        np.column_stack([~positive_mask, positive_mask]),
        np.char.upper(arrays["truth"]),
    ]
    for encoding in encodings:
        assert (from_arrays(arrays | {"truth": encoding}).true_labels[:, 1] == positive_mask).all()
    assert from_arrays(arrays | {"truth": np.where(positive_mask, np.nan, 0)}).true_labels[positive_mask].max() == -1


def test_join_true_labels_reads_table(arrays, tmp_path):
    rows = [
        f"{row_id},{label},{int(label == 'well')},{'yes' if label == 'ill' else 'no'}"
        for row_id, label in zip(arrays["ids"], arrays["truth"], strict=True)
    ]
    (tmp_path / "labels.csv").write_text("\n".join(["ID,diagnosis,well,ill", *rows[:0:-1]]))
    for target in ("diagnosis", None):
        activations = from_arrays(arrays)
        expected = [[-1, -1], *activations.true_labels[1:].tolist()]
        join_true_labels(activations, EmbeddingDataSource(tmp_path / "labels.csv", target=target))
        assert activations.true_labels.tolist() == expected


def test_join_on_row_numbers_requires_row_column(arrays, tmp_path):
    (tmp_path / "more.csv").write_text(
        "id,row,x\n" + "".join(f"{401 - row_number},{row_number},{row_number / 2}\n" for row_number in range(1, 401))
    )
    activations = from_arrays({name: values for name, values in arrays.items() if name != "ids"})
    with pytest.raises(OptionError, match="no ids by which to join"):
        join_features(activations, EmbeddingDataSource(tmp_path / "more.csv"))
    join_features(activations, EmbeddingDataSource(tmp_path / "more.csv", "row"), ["id"])
    assert activations.tables["more"].decode_row(0) == {"x": 0.5}


def test_single_npy_layer_can_be_plotted(arrays, tmp_path):
    np.save(tmp_path / "layer.npy", arrays["second@9"])
    invoke_cli("embeddings", "build", tmp_path / "layer.npy", "--out", tmp_path / "bare.npz", "--method", "pca")
    embeddings = Embeddings(tmp_path / "bare.npz")
    assert embeddings.get_points().outcome is None and embeddings.get_rows().ids[0] == "1"
    assert embeddings.render_figure("png").startswith(b"\x89PNG")
    with pytest.raises(OptionError, match=r"no features.*--table"):
        embeddings.compare({"a": {"ids": [1]}, "b": {"ids": [2]}})


def test_build_rejects_implicit_overwrite_and_pickles(arrays, clusters_file, tmp_path):
    with pytest.raises(OptionError, match="--overwrite"):
        build_embeddings(arrays, clusters_file)
    np.savez(tmp_path / "own.npz", layer=np.array([{}, {}]))
    with pytest.raises(OptionError, match="is not an embeddings file"):
        build_embeddings(arrays, tmp_path / "own.npz", overwrite=True)
    with pytest.raises(CaseError, match="Pickled"):
        read_arrays(tmp_path / "own.npz")


def test_embeddings_rejects_truncated_newer_or_missing_file(clusters_file, tmp_path):
    (tmp_path / "cut.npz").write_bytes(clusters_file.read_bytes()[:5000])
    members = dict(np.load(clusters_file))
    header = json.loads(members["argxai_embeddings"].tobytes())
    assert header["format"] == 1
    members["argxai_embeddings"] = np.frombuffer(json.dumps(header | {"format": 2}).encode(), np.uint8)
    np.savez(tmp_path / "newer.npz", **members)
    for name, message in {"cut": "corrupt", "newer": "Upgrade argxai", "absent": "No such file"}.items():
        with pytest.raises(ArgxaiError, match=message):
            Embeddings(tmp_path / f"{name}.npz")


def test_format_1_file_loads():
    """The fixture was written from simulated rows when format 1 was frozen. Never regenerate it."""
    embeddings = Embeddings(Path(__file__).with_name("format_1.npz"))
    groups = {"a": {"categories": ["predicted_positive"]}, "b": {"categories": ["rest"]}}
    assert embeddings.compare(groups).tree.children[0].text == "lactate is at most 4"


def test_join_table_matches_spreadsheet_normalized_ids(tmp_path):
    path = tmp_path / "plain.csv"
    path.write_text("\ufeffNr;Größe;Raucher\r\n9;1,5;Ja\r\n7;2,5;ja\r\n55;9,5;nein\r\n8;;nein\r\n")
    table, notes = join_table(path, ["007", "008", "009", "010"], "nr")
    assert [table.decode_row(row_index) for row_index in range(4)] == [
        {"Größe": 2.5, "Raucher": "ja"}, {"Raucher": "nein"}, {"Größe": 1.5, "Raucher": "ja"}, {},
    ]  # fmt: skip
    assert notes == ["plain.csv lacks 1 of the rows, which are unknown there."]
    assert join_table(path, ["7", "07", "8", "9"], "nr")[0].decode_row(1) == {}
    with pytest.raises(CaseError, match="lacks 2 of the 2 ids"):
        join_table(path, ["a", "b"], "nr")
    with pytest.raises(CaseError, match="no column 'id'"):
        join_table(path, ["7"])


@pytest.mark.parametrize(
    ("rows", "message"),
    [("1,5\n1,6\n", "Several rows.*id '1'"), ("".join(f"{n},{n}.5\n" for n in range(30)) + "30,<1\n", "contains '<1'")],
)
def test_join_table_rejects_invalid_table(rows, message, tmp_path):
    (tmp_path / "t.csv").write_text(f"id,x\n{rows}")
    with pytest.raises(CaseError, match=message):
        join_table(tmp_path / "t.csv", [str(number) for number in range(31)])
