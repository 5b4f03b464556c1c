"""Write the simulated example patient. Run this script from the repository root."""

from pathlib import Path

import soundfile

from argxai.modalities.audio.reader import SAMPLE_RATE
from argxai.training.heart_sounds.simulator import simulate_heart_sound

# A murmur at the base of the heart, and none towards the apex.
SIMULATION_BY_SITE = {"AV": ("AS", 1), "PV": ("AS", 2), "TV": ("N", 1), "MV": ("N", 2)}

for output_directory in (Path("examples/auscultation/simulated"), Path("knowledge/packs/auscultation/examples")):
    output_directory.mkdir(exist_ok=True)
    for site, (murmur_class, seed) in SIMULATION_BY_SITE.items():
        soundfile.write(
            output_directory / f"simulated_{site}.wav", simulate_heart_sound(murmur_class, seed, 8).samples, SAMPLE_RATE
        )
