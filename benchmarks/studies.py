"""Measure study build time, and the detection rate of the analysis on simulated responses.

python -m benchmarks.studies [--runs 5] [--simulations 200]
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import argxai
from argxai.studies.building import build, build_from_file
from argxai.studies.comparisons import compare_ratings
from argxai.studies.design import Design
from argxai.studies.folders import write_study
from argxai.studies.responses import read_responses
from argxai.studies.simulation import simulate_responses
from argxai.studies.study import Study
from argxai.studies.tidy import iter_ratings
from benchmarks.timing import measure_seconds

STYLES = ["adaptive", "attribution", "counterfactual", "exclusion"]
CROSSED_FACTORS = {"style": STYLES, "reasons": [1, 2, 3, 4, 5], "uncertainty": ["shown", "hidden"]}
# Each has 1,000 variants.
DESIGNS: dict[str, dict[str, Any]] = {
    "25 cases x 40 conditions, stimuli only": {"cases": [{"sample": 25}], "factors": CROSSED_FACTORS},
    "25 cases x 40 conditions, 40 arms x 5 tools": {
        "cases": [{"sample": 25}],
        "factors": CROSSED_FACTORS,
        "between": "all",
    },
    "250 cases x 4 styles, stimuli only": {"cases": [{"sample": 250}], "factors": {"style": STYLES}},
}


def time_study_build(temporary_directory: Path, design: dict[str, Any], run_index: int) -> tuple[float, float, float]:
    """Return the seconds for a cold CLI build, a warm in-process build, and one `explain` call per variant."""
    path, pack = temporary_directory / "design.json", argxai.load_pack("tloc")
    path.write_text(json.dumps({"pack": "tloc", "seed": run_index, **design}))
    study = build_from_file(path).study
    assert len(study.variants) == 1000

    def explain_variants() -> None:
        for variant in study.variants:
            pack.explain(
                study.case_by_id[variant.case].findings, style=study.levels_by_condition[variant.condition]["style"]
            )

    with TemporaryDirectory(dir=temporary_directory) as output_directory:
        command = [sys.executable, "-m", "argxai", "study", "build", str(path), "--out", f"{output_directory}/cold"]
        return (
            measure_seconds(lambda: subprocess.run(command, check=True, capture_output=True)),
            measure_seconds(lambda: write_study(build_from_file(path), Path(output_directory, "warm"))),
            measure_seconds(explain_variants),
        )


def compute_detection_rates(
    temporary_directory: Path, study: Study, rater_count: int, effect_size: float, simulation_count: int
) -> tuple[float, float]:
    """Return how often, over all items, Friedman's p and the smallest Holm-adjusted p are below 0.05."""
    detections = []
    for seed in range(simulation_count):
        (temporary_directory / "simulated.csv").write_bytes(
            simulate_responses(study, rater_count, {("style", STYLES[0]): effect_size}, seed)
        )
        responses = read_responses(study, [temporary_directory / "simulated.csv"]).all
        test = compare_ratings(study, list(iter_ratings(study, responses)))[0].measures[0].test
        assert test is not None
        detections.append((test.p < 0.05, min(pair.p_holm for pair in test.pairs) < 0.05))
    friedman_rate, holm_rate = np.mean(detections, axis=0)
    return friedman_rate, holm_rate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--simulations", type=int, default=200)
    options = parser.parse_args()
    with TemporaryDirectory() as directory:
        for name, design in DESIGNS.items() if options.runs else ():
            times = [time_study_build(Path(directory), design, run_index) for run_index in range(options.runs)]
            cold_seconds, warm_seconds, explain_seconds = map(median, zip(*times, strict=True))
            print(
                f"{name}: command {cold_seconds:.2f} s, warm {warm_seconds:.2f} s; "
                f"explaining each variant, warm, {explain_seconds:.2f} s"
            )
        for each_case in ("every_condition", "once") if options.simulations else ():
            design_fields = {"cases": [{"sample": 6}], "factors": {"style": STYLES[:3]}, "each_case": each_case}
            study = build(Design.model_validate(design_fields), argxai.load_pack("tloc")).study
            for effect_size in (0, 0.5):
                friedman_rate, holm_rate = compute_detection_rates(
                    Path(directory), study, 12, effect_size, options.simulations
                )
                print(
                    f"{each_case}, 12 simulated raters, effect {effect_size}: "
                    f"Friedman {friedman_rate:.1%}, Holm {holm_rate:.1%}"
                )


if __name__ == "__main__":
    main()
