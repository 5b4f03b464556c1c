import pytest

from argxai.modalities.series.datasets import read_series_dataset
from argxai.training.series.simulator import simulate_ecg, write_wfdb

SCP_STATEMENTS = (
    ",description,form,diagnostic_class,diagnostic_subclass\n"
    'NORM,normal,,NORM,NORM\nILMI,"infarct, inferolateral",,MI,IMI\nSR,sinus rhythm,,,\nAFIB,fibrillation,,,\n'
    "CLBBB,left bundle branch block,,CD,CLBBB\n"
)


@pytest.fixture
def data_directory(tmp_path):
    for record_name in ("1_lr", "JS00001", "JS00002"):
        write_wfdb(tmp_path / record_name, simulate_ecg(seconds=4))
    return tmp_path


def test_ptbxl_statements_give_rhythm_and_territory_labels(data_directory):
    statements = [{"ILMI": 100.0, "SR": 0.0}] * 10 + [{"NORM": 80.0, "AFIB": 0.0}] * 10
    statements += [{"NORM": 80.0, "ILMI": 15.0}, {"SR": 0.0}, {"CLBBB": 100.0}]
    (data_directory / "scp_statements.csv").write_text(SCP_STATEMENTS)
    (data_directory / "ptbxl_database.csv").write_text(
        "patient_id,age,sex,scp_codes,strat_fold,filename_lr\n"
        + "".join(f'{index}.0,45.0,1,"{codes}",1,1_lr\n' for index, codes in enumerate(statements))
    )
    dataset = read_series_dataset(data_directory)
    assert dataset.classes == ("NORM", "MI", "CD", "AF", "IMI", "LMI")
    assert [sorted(dataset.entries[index].labels) for index in (0, 10, 21, 22)] == [
        ["IMI", "LMI", "MI"],
        ["AF", "NORM"],
        [],
        ["CD"],  # one record is too few for the label LBBB
    ]
    assert not dataset.encode_known_labels(["LBBB"]).any()
    assert dataset.entries[0].auxiliary_labels == {
        *("ILMI", "SR", "subclass:IMI", "certain:MI"),
        *("age>=30", "age>=40", "sex:1"),
    }
    retained_patients = {entry.patient for entry in dataset.drop_contradictory_records().entries}
    assert {entry.patient for entry in dataset.entries} - retained_patients == {"20.0"}


def test_chapman_codes_give_labels_and_leave_superclasses_unknown(data_directory):
    (data_directory / "labels.csv").write_text(
        "record,labels,snomed\nJS00001,AF|TAb,164889003|164934002\nJS00002,NSR,426783006\n"
    )
    dataset = read_series_dataset(data_directory)
    assert dataset.multilabel
    assert dataset.encode_labels(["AF", "PVC"]).tolist() == [[True, False], [False, False]]
    assert dataset.encode_known_labels(["AF", "PVC", "NORM", "MI", "PACE"]).tolist() == [[1, 1, 0, 0, 0]] * 2
    assert "Zheng" in dataset.credit[0]


def test_custom_table_with_snomed_column_keeps_its_labels(data_directory):
    (data_directory / "labels.csv").write_text("record,labels,snomed\n1_lr,fibrillation,164889003\nJS00001,,1\n")
    dataset = read_series_dataset(data_directory)
    assert (dataset.classes, len(dataset.entries), dataset.credit) == (("fibrillation",), 1, ())
