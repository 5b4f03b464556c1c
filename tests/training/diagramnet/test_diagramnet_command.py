"""Test `argxai train diagramnet` and `argxai evaluate` on small simulated versions of the three data sets."""

import itertools

import pytest
import soundfile

import argxai
from argxai.families.diagramnet.classes import DIAGNOSES
from argxai.training.diagramnet.commands import train_diagramnet
from argxai.training.heart_sounds.datasets import hash_to_bucket
from argxai.training.heart_sounds.simulator import simulate_heart_sound

pytest.importorskip("torch")

from argxai.training.diagramnet.evaluation import evaluate


def write_file(path, text=None, simulation=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text) if simulation is None else soundfile.write(path, simulation.samples, 4000)


def write_yaseen(dataset_directory):
    rows = ["file,label,group"]
    for label, source in itertools.product(DIAGNOSES, range(4)):
        write_file(dataset_directory / label / f"{source}.wav", simulation=simulate_heart_sound(label, source, 1.2))
        rows.append(f"{label}/{source}.wav,{label},{label}_{source}")
    write_file(dataset_directory / "groups.csv", "\n".join(rows))


def write_circor(dataset_directory):
    recording_rows = ["record,patient_id,subject_group,patient_murmur,murmur_at_site"]
    patient_rows = ["Patient ID,Systolic murmur timing,Diastolic murmur timing"]
    for bucket, has_murmur in itertools.product((0, 6, 9), (0, 1)):  # one pair per split
        name = next(name for n in itertools.count() if hash_to_bucket(name := f"{has_murmur}{n}", 10) == bucket)
        simulation = simulate_heart_sound("MR" if has_murmur else "N", bucket)
        beat_times = [(beat.s1, beat.systole, beat.s2, beat.diastole, beat.end) for beat in simulation.beats[1:-1]]
        annotation_rows = [
            f"{beat[state_index]}\t{beat[state_index + 1]}\t{state_index + 1}"
            for beat in beat_times
            for state_index in range(4)
        ]
        write_file(dataset_directory / "training_data" / f"{name}.wav", simulation=simulation)
        write_file(dataset_directory / "training_data" / f"{name}.tsv", "\n".join(annotation_rows))
        recording_rows.append(f"{name},{name},{name},{'Present' if has_murmur else 'Absent'},{has_murmur}")
        patient_rows.append(f"{name},{'Holosystolic' if has_murmur else 'nan'},nan")
    write_file(dataset_directory / "recordings.csv", "\n".join(recording_rows))
    write_file(dataset_directory / "training_data.csv", "\n".join(patient_rows))


def write_bmdhs(dataset_directory):
    write_file(dataset_directory / "train/one.wav", simulation=simulate_heart_sound("AS", 9))
    rows = [
        f"{patient_id},{flags},one,one,one,one" for patient_id, flags in enumerate(("1,0,0,0", "1,1,0,0", "0,0,0,0"))
    ]
    write_file(dataset_directory / "train.csv", "\n".join(["patient_id,AS,AR,MR,MS,Aor,Pul,Tri,Mit", *rows]))


def test_trained_pack_card_matches_evaluation_metrics(tmp_path):
    data_directory, output_directory = tmp_path / "data", tmp_path / "pack"
    write_yaseen(data_directory / "yaseen")
    write_circor(data_directory / "circor")
    write_bmdhs(data_directory / "bmdhs")
    train_diagramnet(data_directory, output_directory, effort=0.001)
    pack = argxai.load_pack(output_directory)
    metrics = pack.spec.card.metrics
    assert (metrics["by_source"]["sources"], metrics["paper_protocol"]["windows"]) == (20, 30)
    assert evaluate(pack, data_directory) == {"circor": metrics["circor"], "bmdhs": metrics["bmdhs"]}
    assert pack.explain(data_directory / "yaseen/AS/0.wav", lang="de").text.endswith("nicht klinisch validiert.")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["data", "pack"]
