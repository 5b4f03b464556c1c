import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from argxai.io import atomic
from argxai.io.atomic import open_atomic_file, replace_directory, write_file, write_files
from argxai.schema.errors import OptionError
from support.filesystem import get_mode, limit_file_size, read_tree, write_tree

OLD_FILES = {"pack.yaml": b"old", "phrases/en.yaml": b"old", "rules.yaml": b"user", "stale": b"old"}
NEW_FILES = {"pack.yaml": b"new", "phrases/en.yaml": b"new" * 1000}

# Run N sends the signal to itself just before its Nth audited operation, such as an open, a rename or a removal.
INTERRUPTION_SCRIPT = """
import itertools, os, shutil, signal, sys
from pathlib import Path
from argxai.io import atomic

root, signal_number, strategy = Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3]
files = {"pack.yaml": b"new", "phrases/en.yaml": b"new" * 1000}
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)
if strategy == "two_renames":
    atomic._exchange_paths = lambda *paths: False
for step in itertools.count():
    directory = shutil.copytree(root / "original", root / "runs" / str(step) / "pack")
    if os.fork() == 0:
        events = itertools.count()
        sys.addaudithook(lambda *_: next(events) == step and os.kill(os.getpid(), signal_number))
        try:
            if strategy == "files":
                atomic.write_files(directory, files)
            else:
                atomic.replace_directory(directory, files, obsolete_names=["stale"])
        except KeyboardInterrupt:
            os._exit(1)
        os._exit(0)
    if os.wait()[1] == 0:
        break
"""


@pytest.fixture
def directory(tmp_path):
    return write_tree(tmp_path / "original", OLD_FILES)


@pytest.mark.parametrize(
    ("signal_number", "strategy"),
    [
        pytest.param(signal.SIGKILL, "exchange", marks=pytest.mark.skipif(sys.platform != "linux", reason="renameat2")),
        (signal.SIGINT, "two_renames"),
        (signal.SIGHUP, "exchange"),
        (signal.SIGTERM, "files"),
    ],
)
def test_a_signal_at_any_step_leaves_one_complete_version(directory, tmp_path, signal_number, strategy):
    directory.chmod(0o700)
    subprocess.run([sys.executable, "-c", INTERRUPTION_SCRIPT, tmp_path, str(signal_number), strategy], check=True)
    expected_files = OLD_FILES | NEW_FILES if strategy == "files" else NEW_FILES | {"rules.yaml": b"user"}
    run_directories = list((tmp_path / "runs").iterdir())
    assert len(run_directories) > 10
    for run_directory in run_directories:
        assert read_tree(run_directory / "pack") in (OLD_FILES, expected_files)
        assert {get_mode(path) for path in run_directory.iterdir()} == {0o700}
        if signal_number != signal.SIGKILL:
            assert [path.name for path in run_directory.iterdir()] == ["pack"]
    assert read_tree(tmp_path / "runs" / str(len(run_directories) - 1) / "pack") == expected_files


@pytest.mark.parametrize("write_directory", [write_files, replace_directory])
def test_a_failed_directory_write_changes_nothing_and_names_the_directory(directory, tmp_path, write_directory):
    with pytest.raises(OptionError) as error, limit_file_size(100):
        write_directory(directory, NEW_FILES)
    assert str(error.value) == f"Cannot write {directory}: File too large."
    assert read_tree(directory) == OLD_FILES
    assert list(tmp_path.iterdir()) == [directory]


def test_a_failed_or_interrupted_file_write_changes_nothing(directory):
    path = directory / "pack.yaml"
    with pytest.raises(OptionError, match=re.escape(f"Cannot write {path}: File too large.")), limit_file_size(100):
        write_file(path, bytes(1000))
    with pytest.raises(KeyboardInterrupt), open_atomic_file(path):
        raise KeyboardInterrupt
    with pytest.raises(OptionError, match="File exists"):
        write_file(path, b"new", overwrite=False)
    with pytest.raises(OptionError, match="Is a directory"):
        write_file(directory, b"new")
    with pytest.raises(OptionError, match="Not a directory"):
        write_file(path / "child", b"new")
    assert read_tree(directory) == OLD_FILES


def test_a_file_keeps_its_link_and_has_its_final_mode_while_staged(tmp_path):
    target = write_tree(tmp_path / "store", {"ä" * 120: b"old"}) / ("ä" * 120)
    target.chmod(0o640)
    (link := tmp_path / "link").symlink_to(target)
    with open_atomic_file(link) as stream:
        stream.write(b"new")
        assert [get_mode(path) for path in target.parent.iterdir()] == [0o640, 0o640]
    assert (link.is_symlink(), target.read_bytes(), get_mode(target)) == (True, b"new", 0o640)


def test_a_new_file_has_the_default_mode_or_that_of_its_source(tmp_path):
    (tmp_path / "reference").touch()
    write_file(tmp_path / "public", b"")
    write_file(tmp_path / "private", b"", mode=atomic.PRIVATE_FILE_MODE)
    replace_directory(tmp_path / "pack", {"copy": tmp_path / "private"})
    assert get_mode(tmp_path / "public") == get_mode(tmp_path / "reference")
    assert get_mode(tmp_path / "private") == get_mode(tmp_path / "pack/copy") == 0o600


def test_a_fifo_is_written_directly(tmp_path):
    os.mkfifo(path := tmp_path / "fifo")
    with os.fdopen(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_file(path, b"new", overwrite=False)
        assert (reader.read(), path.is_fifo()) == (b"new", True)


def test_dev_stdout_is_appended_to_when_redirected_to_a_file(tmp_path):
    script = "import pathlib, argxai.io.atomic as atomic; atomic.write_file(pathlib.Path('/dev/stdout'), b'new')"
    (path := tmp_path / "log").write_bytes(b"old ")
    with path.open("ab") as stream:
        subprocess.run([sys.executable, "-c", script], stdout=stream, check=True)
    assert path.read_bytes() == b"old new"


def test_a_directory_keeps_modes_links_and_empty_directories(directory, tmp_path):
    write_tree(tmp_path, {"shared/note": b"shared"})
    (directory / "empty").mkdir()
    links = {"note": "../shared/note", "examples": "../shared", "dangling": "nowhere"}
    for name, target in links.items():
        (directory / name).symlink_to(target)
    modes = {".": 0o700, "phrases": 0o2750, "pack.yaml": 0o600, "rules.yaml": 0o440, "empty": 0o500}
    for name, mode in modes.items():
        (directory / name).chmod(mode)
    (link := tmp_path / "current").symlink_to(directory)
    replace_directory(link, NEW_FILES)
    assert (link.is_symlink(), (directory / "pack.yaml").read_bytes()) == (True, b"new")
    assert {name: get_mode(directory / name) for name in modes} == modes
    assert {name: str((directory / name).readlink()) for name in links} == links
    assert sorted(path.name for path in tmp_path.iterdir()) == ["current", "original", "shared"]


def test_replacing_a_directory_does_not_modify_shared_files_behind_links(tmp_path):
    shared_files = {"en.yaml": b"shared", "fr.yaml": b"shared"}
    shared_directory = write_tree(tmp_path / "shared", shared_files)
    (directory := tmp_path / "pack").mkdir()
    (directory / "phrases").symlink_to("../shared")
    (directory / "pack.yaml").symlink_to("../shared/en.yaml")
    replace_directory(directory, NEW_FILES)
    assert read_tree(shared_directory) == shared_files
    assert read_tree(directory) == NEW_FILES | {"phrases/fr.yaml": b"shared"}
    assert (directory / "phrases/fr.yaml").is_symlink()


def test_the_working_directory_is_updated_in_place(directory, monkeypatch):
    monkeypatch.chdir(directory)
    replace_directory(Path(), NEW_FILES, obsolete_names=["stale"])
    assert read_tree(Path()) == NEW_FILES | {"rules.yaml": b"user"}
