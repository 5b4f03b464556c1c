"""Native Guide's speed beside TSInterpret's, and the time and memory of a whole twelve-lead explanation.

python -m benchmarks.ecg_speed peer PYTHON      PYTHON has TSInterpret==0.4.7 and "sktime<0.36" installed
python -m benchmarks.ecg_speed twelve
python -m benchmarks.ecg_speed baseline DIR     DIR is another checkout of argxai, to time beside this one
"""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack
from dataclasses import replace
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

import numpy as np

import argxai
from argxai.families.series.explainers.native_guide.goal import NativeGuideOptions, SeriesGoal
from argxai.families.series.explainers.native_guide.search import find_counterfactual
from argxai.families.series.model import SeriesModel, index_references
from argxai.families.series.references import ReferenceIndex
from argxai.modalities.series.datasets import UCR_TEST_FOLD, read_series_dataset
from argxai.schema.case import Case, Recording
from benchmarks.ecg_accuracy import get_or_train_pack
from benchmarks.ecg_counterfactuals import TEST_FOLD, list_test_records
from benchmarks.paths import DATA_DIRECTORY

REFERENCE_COUNT = 1500
CASE_COUNT = 30
_WORKER_SOURCE = """
import os, sys, time, argxai
argxai.__path__.append(os.getcwd())  # so that argxai.knowledge and argxai.templates are those of this checkout
pack = argxai.load_pack("ecg")
for line in sys.stdin:
    start = time.process_time()
    pack.explain(line.strip())
    print(time.process_time() - start)
"""


def compare_with_peer(peer_python: str) -> None:
    """Time both libraries with the same FCN, references and 100 ECG200 test cases, interleaved and single-threaded."""
    pack_directory = get_or_train_pack("ECG200-fcn")
    data = read_series_dataset(DATA_DIRECTORY / "ucr" / "ECG200_TRAIN.tsv")
    model = cast(SeriesModel, argxai.load_pack(pack_directory).model)
    test_mask = np.array([entry.fold == UCR_TEST_FOLD for entry in data.entries])
    references, cases = data.signals[~test_mask], data.signals[test_mask]
    rows = []
    with TemporaryDirectory() as temporary_directory:
        arrays_path = Path(temporary_directory, "shared.npz")
        arrays = {"references": references, "labels": data.encode_labels()[~test_mask].argmax(1), "cases": cases}
        scaling = {"centre": references.mean(), "scale": references.std()}
        np.savez(arrays_path, **arrays, **scaling, **_read_convolution_weights(pack_directory / "model.onnx"))
        command = [peer_python, str(Path(__file__).with_name("ecg_peer.py")), str(arrays_path)]
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1
        ) as peer_process:
            assert peer_process.stdin and peer_process.stdout
            for row in [0, *range(len(cases))]:  # The first iteration is a warm-up.
                print(row, file=peer_process.stdin)
                seconds, changed_point_count, probabilities = json.loads(peer_process.stdout.readline())
                start = time.perf_counter()
                analysis = model.analyze_case(Case(recordings=(Recording("", cases[row], None),)))
                result = find_counterfactual(
                    analysis,
                    SeriesGoal(int(analysis.network_output.probabilities.argmin()), False),
                    NativeGuideOptions(),
                )
                argxai_seconds = time.perf_counter() - start
                assert np.allclose(probabilities, analysis.network_output.probabilities, atol=1e-4), "the models differ"
                rows.append([argxai_seconds, seconds, result and np.count_nonzero(result.change), changed_point_count])
    table = np.array(rows[1:], dtype=float)
    joint_success_mask = np.isfinite(table).all(1)
    for column, name in enumerate(("argxai", "TSInterpret")):
        print(
            f"{name:12} median {1e3 * np.median(table[:, column]):.1f} ms, "
            f"found {np.isfinite(table[:, column + 2]).sum()}, "
            f"{table[joint_success_mask, column + 2].mean():.1f} points changed where both found one"
        )
    print(f"{np.median(table[:, 1]) / np.median(table[:, 0]):.1f} times as fast")


def _read_convolution_weights(path: Path) -> dict[str, np.ndarray]:
    import onnx

    graph = onnx.load(path).graph
    weights = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
    layers = [node.input[1:] for node in graph.node if node.op_type == "Conv"]
    return {
        f"{kind}{layer_index}": weights[name]
        for layer_index, names in enumerate(layers)
        for kind, name in zip(("weight", "bias"), names, strict=True)
    }


def benchmark_twelve_leads() -> None:
    """Time end-to-end explanations of fold 9's WFDB files, in a new process for each reference set."""
    pack, data = argxai.load_pack("ecg"), read_series_dataset(DATA_DIRECTORY / "ptbxl")
    training_records = data.select_records([entry.fold != TEST_FOLD for entry in data.entries])
    reference_records = training_records.select_records([row % 10 == 0 for row in range(len(training_records.entries))])
    references = index_references(reference_records, cast(SeriesModel, pack.model).network, pack.spec, keep_rows=True)
    files = [str(path) for path, _ in list_test_records()[:CASE_COUNT]]
    with TemporaryDirectory() as temporary_directory:
        for copy_count in (0, 1, 10):
            if copy_count:
                _augment_references(references, copy_count).save_files(Path(temporary_directory))
            print(f"{copy_count * REFERENCE_COUNT} references" if copy_count else "prototypes", end=": ", flush=True)
            command = [
                sys.executable,
                "-m",
                "benchmarks.ecg_speed",
                "explain",
                temporary_directory if copy_count else "",
                *files,
            ]
            subprocess.run(command, check=True)


def compare_with_baseline(baseline_directory: str) -> None:
    """Print the CPU time of an explanation in this checkout and in another, which take turns on each record."""
    directories = {"this checkout": str(Path(__file__).parents[1]), "baseline": baseline_directory}
    files = [str(path) for path, _ in list_test_records()[:CASE_COUNT]]
    milliseconds: dict[str, list[float]] = {name: [] for name in directories}
    with ExitStack() as stack:
        workers = {
            name: stack.enter_context(
                subprocess.Popen(
                    [sys.executable, "-uc", _WORKER_SOURCE],
                    cwd=directory,
                    env=os.environ | {"OMP_NUM_THREADS": "1"},
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    text=True,
                    bufsize=1,
                )
            )
            for name, directory in directories.items()
        }
        for file, (name, worker) in product((files[0], *files), workers.items()):  # The first file is a warm-up.
            assert worker.stdin and worker.stdout
            print(file, file=worker.stdin)
            milliseconds[name].append(1e3 * float(worker.stdout.readline()))
    for name, (_, *times) in milliseconds.items():
        print(f"{name:14} median {np.median(times):.0f} ms, mean {np.mean(times):.0f} ms, slowest {max(times):.0f} ms")


def _augment_references(references: ReferenceIndex, copy_count: int) -> ReferenceIndex:
    """Return the first 1,500 references, plus copies with per-lead scaling, added noise and unchanged labels."""
    rng, rows = np.random.default_rng(0), np.tile(np.arange(REFERENCE_COUNT), copy_count)
    waveforms = references.waveforms[rows]
    augmented_waveforms = waveforms[REFERENCE_COUNT:]
    augmented_waveforms *= rng.normal(1, 0.1, (*augmented_waveforms.shape[:2], 1)).astype(np.float32)
    augmented_waveforms += 0.005 * rng.standard_normal(augmented_waveforms.shape, dtype=np.float32)
    metadata = {name: getattr(references, name)[rows] for name in ("names", "sides", "intervals", "patients")}
    return replace(references, waveforms=waveforms, **metadata)


def time_explanations(references: str, *files: str) -> None:
    pack, seconds = argxai.load_pack("ecg", references=references or None), []
    for file in (files[0], *files):
        start = time.perf_counter()
        pack.explain(file)
        seconds.append(time.perf_counter() - start)
    # Read VmHWM, because getrusage would report the parent's peak.
    peak_mb = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
    median, max_ms = 1e3 * np.quantile(seconds[1:], [0.5, 1])
    print(f"median {median:.0f} ms, slowest {max_ms:.0f} ms, peak {peak_mb:.0f} MB")


if __name__ == "__main__":
    commands = {
        "peer": compare_with_peer,
        "twelve": benchmark_twelve_leads,
        "baseline": compare_with_baseline,
        "explain": time_explanations,
    }
    commands[sys.argv[1]](*sys.argv[2:])
