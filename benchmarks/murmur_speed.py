"""A full explanation of a heart sound, from the file to the text, by length; and the peak memory of the command.

    python -m benchmarks.murmur_speed

The recordings are simulated: 16-bit WAV at 44.1 kHz, and for memory also 24-bit stereo at 96 kHz.
"""

import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soundfile
import soxr

import argxai
from argxai.modalities.audio.reader import SAMPLE_RATE
from argxai.training.heart_sounds.simulator import HEART_SOUND_KINDS, simulate_heart_sound

# A child's `ru_maxrss` includes the parent's memory on Linux, so the command reports its own VmHWM.
_MEASURED_COMMAND = """
import atexit, pathlib, re, sys
status = pathlib.Path("/proc/self/status")
atexit.register(lambda: print(re.search(r"VmHWM:\\s*(\\d+)", status.read_text())[1], file=sys.stderr))
from argxai.cli.main import main
main()
"""


def write_recording(path: Path, kind: str, seed: int, seconds: float, rate: int = 44_100, channels: int = 1) -> Path:
    samples = 0.8 * soxr.resample(simulate_heart_sound(kind, seed, seconds).samples, SAMPLE_RATE, rate)
    soundfile.write(path, np.tile(samples[:, None], channels), rate, "PCM_16" if channels == 1 else "PCM_24")
    return path


def main() -> None:
    pack = argxai.load_pack("murmur")
    with TemporaryDirectory() as temporary_directory:
        path = Path(temporary_directory, "sound.wav")
        pack.explain(write_recording(path, "AS", 0, 3))
        for seconds, run_count in ((3, 100), (30, 20), (300, 5)):
            times = []
            for seed in range(run_count):
                write_recording(path, HEART_SOUND_KINDS[seed % 5], 500 + seed, seconds)
                start = time.perf_counter()
                pack.explain(path)
                times.append((time.perf_counter() - start) * 1000)
            median = statistics.median(times)
            print(
                f"{seconds:4} s: median {median:6.1f} ms ({median / seconds:.1f} a second), slowest {max(times):.0f} ms"
            )
        for seconds, rate, channels in ((3, 44_100, 1), (300, 96_000, 2)):
            write_recording(path, "AS", 500, seconds, rate, channels)
            start = time.perf_counter()
            command = [sys.executable, "-c", _MEASURED_COMMAND, "explain", "murmur", str(path)]
            peak_mb = int(subprocess.run(command, capture_output=True, check=True).stderr.split()[-1]) / 1024
            print(
                f"argxai explain, {seconds} s at {rate} Hz: {time.perf_counter() - start:.2f} s, peak {peak_mb:.0f} MB"
            )


if __name__ == "__main__":
    main()
