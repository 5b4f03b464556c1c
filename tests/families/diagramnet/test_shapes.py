from itertools import combinations_with_replacement, product
from pathlib import Path

import numpy as np
import pytest
from pydantic import ValidationError

from argxai.families.diagramnet.analysis import ShapeEvaluation
from argxai.families.diagramnet.classes import DIAGNOSES
from argxai.families.diagramnet.model import read_shapes
from argxai.families.diagramnet.observation import HeartSoundObservation
from argxai.families.diagramnet.shapes import GRID, GRID_POINT_COUNT, MurmurShape, ShapeFitter
from argxai.modalities.audio.cycle import decode_states
from argxai.modalities.audio.frame_runs import FrameRun

SHAPES = read_shapes(Path(__file__).parents[3] / "knowledge/packs/murmur", DIAGNOSES)
FITTERS = {hypothesis: ShapeFitter(shape) for hypothesis, shape in SHAPES.items()}


def compute_paper_curve(hypothesis, taus, pis, t=GRID):
    """Return a curve from the formulas in the paper's Table 2, with tau_1 = 0."""
    hinges = [np.maximum(t - tau, 0) for tau in taus]
    if hypothesis == "MR":
        return np.full_like(t, pis[0])
    if hypothesis == "AS":
        return pis[0] + pis[1] * t - (pis[1] + pis[2]) * hinges[0]
    click_curve = pis[0] + pis[1] * t - 2 * pis[1] * hinges[0] + pis[1] * hinges[1]
    return click_curve if hypothesis == "MVP" else click_curve + pis[2] * hinges[2]


CURVE_PARAMETERS = {
    "MR": ([], [0.3]),
    "AS": ([GRID[24]], [0.1, 1.2, 2.0]),
    "MVP": ([GRID[4], GRID[7]], [0.05, 6]),
    "MS": ([GRID[3], GRID[6], GRID[28]], [0.1, 7, 1.5]),
}


@pytest.mark.parametrize("hypothesis", CURVE_PARAMETERS)
def test_declared_shapes_match_paper_formulas(hypothesis):
    taus, pis = CURVE_PARAMETERS[hypothesis]
    fit = FITTERS[hypothesis].fit_contour(compute_paper_curve(hypothesis, taus, pis), 0.25)
    assert fit.error < 1e-9
    assert fit.break_points[1:-1] == pytest.approx(taus)


@pytest.mark.parametrize("seed", range(5))
def test_fit_contour_matches_exhaustive_least_squares(seed):
    contour = np.abs(np.random.default_rng(seed).normal(size=GRID_POINT_COUNT)) + 3 * np.exp(
        -(((GRID - 0.1) / 0.05) ** 2)
    )
    errors = []
    for taus in combinations_with_replacement(GRID, 2):
        if taus[0] * 0.3 <= 0.04 and (taus[1] - taus[0]) * 0.3 <= 0.06:
            design_matrix = np.stack(
                [compute_paper_curve("MVP", taus, unit_vector) for unit_vector in np.eye(2)], axis=1
            )
            pis = np.linalg.lstsq(design_matrix, contour)[0]
            if pis[1] >= 0:
                errors.append(np.sum((design_matrix @ pis - contour) ** 2) / np.sum(contour**2))
    assert FITTERS["MVP"].fit_contour(contour, 0.3).error == pytest.approx(min(errors))


def test_diamond_fit_respects_slope_signs():
    differences = np.diff(FITTERS["AS"].fit_contour(0.2 + np.abs(GRID - 0.5), 0.25).curve).round(9)
    assert list(differences) == sorted(differences, reverse=True)
    assert FITTERS["AS"].fit_contour(compute_paper_curve("AS", [GRID[20]], [0.8, 0, 1.5]), 0.25).error < 1e-9


def evaluate_contour(contour, state):
    """Return the shape fits for two beats with `contour` in `state`: systole (1) or diastole (3)."""
    cycle = [FrameRun(index * GRID_POINT_COUNT, (index + 1) * GRID_POINT_COUNT, index % 4) for index in range(9)]
    amplitude = np.concatenate([contour if run.value == state else np.zeros(GRID_POINT_COUNT) for run in cycle])
    return ShapeEvaluation.from_observation(
        HeartSoundObservation(amplitude, 1, {}, 0, (amplitude > 0).astype(float), cycle, 1, 1), FITTERS
    )


@pytest.mark.parametrize("hypothesis", CURVE_PARAMETERS)
def test_best_hypothesis_is_simplest_comparable_shape_in_phase(hypothesis):
    noisy_contour = compute_paper_curve(hypothesis, *CURVE_PARAMETERS[hypothesis]) + np.random.default_rng(0).normal(
        0, 0.02, GRID_POINT_COUNT
    )
    evaluation = evaluate_contour(noisy_contour.clip(0.01), 3 if hypothesis == "MS" else 1)
    assert evaluation.best_hypothesis == hypothesis
    if hypothesis in ("MR", "MVP"):
        assert evaluation.get_fit_error("MS") <= evaluation.get_fit_error(
            hypothesis
        )  # MS overfits, but is not selected


@pytest.mark.parametrize(
    "definition",
    [
        {"pieces": [{"slope": 0}]},
        {"phase": "systole", "pieces": [{"slope": "2.5"}]},
        {"phase": "systole", "pieces": [{"slope": "up", "max_ms": 30}]},
        {"phase": "systole", "pieces": [{"slope": 0}] * 5},
    ],
)
def test_shape_validation_rejects_invalid_definitions(definition):
    with pytest.raises(ValidationError):
        MurmurShape.model_validate(definition)


@pytest.mark.parametrize("seed", range(5))
def test_decode_states_matches_brute_force(seed):
    log_probabilities = np.random.default_rng(seed).normal(0, 4, (9, 4))
    paths = [np.cumsum([start, *steps]) for start in range(4) for steps in product((0, 1), repeat=8)]
    best_path = max(paths, key=lambda path: log_probabilities[np.arange(9), path % 4].sum() - 2 * (path[-1] - path[0]))
    assert decode_states(log_probabilities).tolist() == (best_path % 4).tolist()
