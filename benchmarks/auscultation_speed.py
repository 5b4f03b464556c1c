"""Time and memory to explain five simulated sites of 15 s, with ten descriptions a label and with one.

python -m benchmarks.auscultation_speed
"""

import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import soundfile

import argxai
from argxai.families.hsdreport.model import HSDreport
from argxai.io.sites import SITES
from argxai.modalities.audio.reader import SAMPLE_RATE
from argxai.training.heart_sounds.simulator import simulate_heart_sound

RUN_COUNT = 15


def main() -> None:
    with TemporaryDirectory() as temporary_directory:
        for seed, site in enumerate(SITES):
            soundfile.write(
                Path(temporary_directory, f"patient_{site}.wav"),
                simulate_heart_sound("AS", seed, 15).samples,
                SAMPLE_RATE,
            )
        start = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "argxai", "explain", "auscultation", temporary_directory],
            check=True,
            capture_output=True,
        )
        peak_mb = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
        print(f"Command line, from a cold start: {time.perf_counter() - start:.2f} s, {peak_mb:.0f} MB")

        builtin_pack = argxai.load_pack("auscultation")
        assert builtin_pack.directory
        phrases = {"en": builtin_pack.verbalizer.load_phrases("en")}
        models = {
            description_count: HSDreport(builtin_pack.directory, builtin_pack.spec.hypothesis_ids, description_count)
            for description_count in (10, 1)
        }
        packs = {
            description_count: argxai.Pack.assemble(builtin_pack.spec, model, phrases)
            for description_count, model in models.items()
        }
        times: dict[int, list[float]] = {description_count: [] for description_count in packs}
        for _ in range(RUN_COUNT):
            for description_count, pack in packs.items():
                start = time.perf_counter()
                pack.explain(Path(temporary_directory))
                times[description_count].append(time.perf_counter() - start)
    ten_descriptions_ms, one_description_ms = (statistics.median(durations) * 1000 for durations in times.values())
    print(
        f"Python, files to text: {ten_descriptions_ms:.0f} ms with ten descriptions, "
        f"{one_description_ms:.0f} ms with one ({ten_descriptions_ms / one_description_ms:.2f} times)"
    )


if __name__ == "__main__":
    main()
