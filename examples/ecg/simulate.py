"""Write the simulated records in this directory, and the `ecg` pack's example."""

from pathlib import Path

from argxai.training.series.simulator import simulate_ecg, write_wfdb

SCRIPT_DIRECTORY = Path(__file__).parent

write_wfdb(SCRIPT_DIRECTORY / "normal", simulate_ecg("normal"))
write_wfdb(SCRIPT_DIRECTORY / "infarct", simulate_ecg("infarct"))
write_wfdb(SCRIPT_DIRECTORY / "fibrillation", simulate_ecg("fibrillation", heart_rate=95))
write_wfdb(
    SCRIPT_DIRECTORY.parent.parent / "knowledge/packs/ecg/examples/simulated",
    simulate_ecg("infarct", heart_rate=75, seed=1),
)
