"""Write the simulated recordings of this directory and of the pack. "other" is a murmur outside the pack's classes."""

from pathlib import Path

import soundfile

from argxai.modalities.audio.reader import SAMPLE_RATE
from argxai.training.heart_sounds.simulator import simulate_heart_sound

SCRIPT_DIRECTORY = Path(__file__).resolve().parent
SEED_BY_CLASS = {"N": 1, "AS": 1, "MR": 2, "MVP": 2, "MS": 4, "other": 4}

for output_directory in (SCRIPT_DIRECTORY, SCRIPT_DIRECTORY.parents[1] / "knowledge/packs/murmur/examples"):
    output_directory.mkdir(exist_ok=True)
    for murmur_class, seed in SEED_BY_CLASS.items():
        soundfile.write(
            output_directory / f"simulated_{murmur_class}.wav",
            simulate_heart_sound(murmur_class, seed, 3).samples,
            SAMPLE_RATE,
        )
