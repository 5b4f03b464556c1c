import hashlib
import shutil

import pytest

import argxai
from argxai.io.resources import get_resource_directory
from argxai.packs.generated_files import GENERATED_RULES_DIGESTS, dump_yaml, list_generated_files
from argxai.packs.writing import write_pack
from argxai.schema.errors import PackError
from support.filesystem import get_mode, limit_file_size, read_tree, write_tree
from support.tables import invoke_table_command, simulate_patient_rows, write_csv

SHIPPED_PACKS = get_resource_directory("knowledge") / "packs"
USER_FILES = {
    "notes.md": b"notes",
    ".git/HEAD": b"ref",
    "examples/case.json": b"{}",
    "templates/en/mine.j2": b"Text.",
    "phrases/fr.yaml": b"title: Toux\n",
}


@pytest.fixture
def learn_pack(tmp_path):
    def run_learn_command(output_directory, *options, seed=0):
        table = write_csv(tmp_path / "patients.csv", simulate_patient_rows(80, seed))
        invoke_table_command("learn", table, "--target", "diagnosis", "--out", output_directory, *options)
        return output_directory

    return run_learn_command


@pytest.mark.parametrize("name", ["ecg", "murmur", "auscultation", "dermatology"])
def test_overwrite_removes_generated_files_of_any_family_and_keeps_the_users(name, tloc, tmp_path):
    source = argxai.load_pack(name)
    directory = tmp_path / "pack"
    files = {path.name: path for path in source.directory.iterdir() if path.is_file() and path.name != "pack.yaml"}
    write_pack(directory, source.spec, {}, files | {"background.jsonl": b"patients", "activations.npz": b"patients"})
    write_tree(directory, USER_FILES)
    write_pack(directory, tloc.spec, {}, {"new.yaml": b""}, overwrite=True)
    assert read_tree(directory).keys() == {"pack.yaml", "new.yaml", *USER_FILES}


def test_only_unedited_generated_rules_are_removed(tmp_path):
    rules = (SHIPPED_PACKS / "ecg/rules.yaml").read_bytes()
    assert hashlib.sha256(rules).hexdigest() in GENERATED_RULES_DIGESTS, "Add the new digest, and keep the older ones."
    assert list_generated_files(write_tree(tmp_path, {"rules.yaml": rules})) == {"rules.yaml"}
    write_tree(tmp_path, {"rules.yaml": rules + b"# mine", "weights.json": b"{}", "pack.yaml": b"["})
    assert list_generated_files(tmp_path) == set()


def test_generated_phrases_are_removed_but_translations_are_kept(learn_pack, tmp_path):
    directory = learn_pack(tmp_path / "pack")
    assert list_generated_files(directory) == {"network.yaml", "phrases/en.yaml", "phrases/de.yaml"}
    german_path = directory / "phrases/de.yaml"
    german_path.write_bytes(
        german_path.read_bytes().replace(b"name: cough", b"name: Husten").replace(b"Cough", b"Husten")
    )
    assert list_generated_files(directory) == {"network.yaml", "phrases/en.yaml"}
    for name, is_generated in {"class 1": True, "sepsis": False}.items():
        write_tree(directory, {"phrases/en.yaml": dump_yaml({"hypotheses": {"1": {"name": name}}})})
        assert ("phrases/en.yaml" in list_generated_files(directory)) is is_generated


def test_builtin_phrases_of_a_trained_pack_are_generated_files(tmp_path):
    directory = shutil.copytree(SHIPPED_PACKS / "auscultation", tmp_path / "pack")
    assert {"phrases/en.yaml", "phrases/de.yaml"} <= list_generated_files(directory)


def test_update_keeps_modes_and_links_and_drops_stale_patient_rows(learn_pack, tmp_path):
    directory = write_tree(learn_pack(tmp_path / "Größe Ärzte"), {"background.jsonl": b"patients", "notes.md": b"mine"})
    (directory / "table.csv").symlink_to("../patients.csv")
    (directory / "notes.md").chmod(0o600)
    directory.chmod(0o700)
    assert get_mode(learn_pack(tmp_path / "copy", "--update", directory, seed=1) / "notes.md") == 0o600
    learn_pack(directory, "--update", directory, "--overwrite", seed=1)
    assert (get_mode(directory), (directory / "table.csv").is_symlink()) == (0o700, True)
    assert not list(tmp_path.rglob("background.jsonl"))
    assert argxai.load_pack(directory).spec.id == "Groesse-Aerzte"


def test_a_failed_overwrite_keeps_the_pack(learn_pack, tloc, tmp_path):
    directory = learn_pack(tmp_path / "pack")
    expected_files = read_tree(tmp_path)
    with pytest.raises(PackError, match="pack: File too large"), limit_file_size(100):
        write_pack(directory, tloc.spec, {}, {}, overwrite=True)
    assert read_tree(tmp_path) == expected_files
