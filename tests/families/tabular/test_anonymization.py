"""A wrapped model's background keeps each column's clipped distribution, and no patient."""

import numpy as np
import pandas as pd
import pytest
import yaml
from sklearn.linear_model import LogisticRegression

import argxai
from argxai.schema.errors import PackError

RNG = np.random.default_rng(1)
TABLE = pd.DataFrame({"age": RNG.uniform(18, 90, 400).round(2), "creatinine": RNG.lognormal(0, 0.5, 400).round(3)})
TABLE["urea"] = (30 * TABLE.creatinine * RNG.lognormal(0, 0.2, 400)).round(2)
LABELS = np.where(TABLE.age / 40 + TABLE.creatinine + RNG.normal(0, 0.4, 400) > 2.6, "ill", "well")
MODEL = LogisticRegression(max_iter=500).fit(TABLE, LABELS)
CASE = {"age": 80, "creatinine": 1.9, "urea": 55}


def wrap_table(table, **options):
    return argxai.wrap(lambda rows: np.full(len(rows), 0.3), table, **options)


def get_similar_cases(pack):
    return [item for item in pack.explain(CASE).evidence if item.kind == "similar_case"]


@pytest.fixture(scope="module")
def pack():
    return argxai.wrap(MODEL, TABLE, labels=LABELS)


def test_columns_keep_clipped_values_and_blanks():
    table = TABLE.assign(urea=TABLE.urea.mask(TABLE.index % 5 == 0))
    pack = wrap_table(table, ranges={"age": (0, 120)})
    for name, values in zip(table, pack.model.background.rows.T, strict=True):
        bounds = (table[name].nsmallest(10).max(), table[name].nlargest(10).min())
        expected = table[name].copy()
        for tail_mask in (table[name] <= bounds[0], table[name] >= bounds[1]):
            expected[tail_mask] = table[name][tail_mask].mean()
        np.testing.assert_allclose(np.sort(values), np.sort(expected), rtol=1e-5)
        assert pack.spec.finding_by_id[name].range == ((0, 120) if name == "age" else bounds)


def test_rows_keep_correlations_but_no_patient(pack):
    rows = pd.DataFrame(pack.model.background.rows, columns=TABLE.columns)
    np.testing.assert_allclose(rows.corr("spearman"), TABLE.corr("spearman"), atol=0.1)
    assert rows.merge(TABLE).empty
    assert pack.model.background.labels is None


@pytest.mark.parametrize(
    ("rare_counts", "expected_counts"), [([1, 2], [400]), ([9, 2, 1], [388, 4, 4, 4]), ([10], [390, 10])]
)
def test_rare_states_are_pooled_but_accepted(rare_counts, expected_counts):
    wards = np.repeat(list("abcd")[: len(rare_counts) + 1], [400 - sum(rare_counts), *rare_counts])
    pack = wrap_table(TABLE.assign(ward=wards))
    assert np.bincount(pack.model.background.rows[:, 3].astype(int)).tolist() == expected_counts
    assert pack.read({"ward": "b"}).findings == {"ward": "b"}


def test_clipped_patients_are_in_range_but_child_is_not(pack):
    def get_doubt_codes(case):
        return {item.code for item in pack.explain(case).evidence if item.kind == "doubt"}

    tail_rows = pd.concat([TABLE.nlargest(3, "age"), TABLE.nsmallest(3, "age"), TABLE.nlargest(9, "urea")[3:]])
    assert [get_doubt_codes(row) & {"out_of_range", "unusual_case"} for _, row in tail_rows.iterrows()] == [set()] * 12
    assert "out_of_range" in get_doubt_codes(CASE | {"age": 5})


@pytest.mark.parametrize(
    ("lang", "pattern"),
    [("en", "group of {} patients"), ("de", "Gruppe von {} Personen")],
)
def test_similar_case_is_worded_as_group(pack, lang, pattern):
    patient_count = get_similar_cases(pack)[0].details["patients"]
    assert patient_count >= 10
    assert pattern.format(patient_count) in pack.explain(CASE, style="prototype", lang=lang).text


def test_saved_pack_has_background_of_pack_in_memory(pack, tmp_path):
    saved_pack = argxai.wrap(MODEL, TABLE, labels=LABELS, out=tmp_path / "pack")
    np.testing.assert_array_equal(saved_pack.model.background.rows, pack.model.background.rows)
    assert get_similar_cases(saved_pack) == get_similar_cases(pack) != []


def test_pack_with_rows_shows_them_only_on_request(tmp_path):
    pack = argxai.wrap(MODEL, TABLE, labels=LABELS, keep_rows=True, out=tmp_path / "pack")
    assert get_similar_cases(pack)[0].reference.startswith("row ")
    document = yaml.safe_load((tmp_path / "pack/pack.yaml").read_text())
    del document["model"]["show_rows"]  # as the first release wrote it
    (tmp_path / "pack/pack.yaml").write_text(yaml.safe_dump(document))
    older_pack = argxai.load_pack(tmp_path / "pack")
    assert older_pack.predict({"age": 80}) == pack.predict({"age": 80})
    assert get_similar_cases(older_pack)[0].details["patients"] >= 10
    assert get_similar_cases(argxai.load_pack(tmp_path / "pack", show_rows=True)) == get_similar_cases(pack)


@pytest.mark.parametrize("table", [TABLE[:9], TABLE.assign(urea=TABLE.urea[:9])], ids=["rows", "values"])
def test_fewer_than_ten_patients_require_keep_rows(table):
    with pytest.raises(PackError, match=r"at least 10 \w+ to be anonymized, got 9.*keep_rows=True"):
        wrap_table(table)
    assert len(wrap_table(table, keep_rows=True).model.background.rows) == len(table)
