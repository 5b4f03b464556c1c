"""Shape fit: the break-point search against L-BFGS from the paper's start values (its Table 3).

    python -m benchmarks.murmur_fit DATA

Both fit the same four shapes, under the same limits, to the murmurs that the pack finds in every fifth Yaseen clip.
"""

import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, cast

import numpy as np
from scipy.optimize import minimize

import argxai
from argxai.families.diagramnet.model import DiagramNet
from argxai.families.diagramnet.shapes import GRID, Doubles, ShapeFitter
from argxai.modalities.audio.reader import decode_audio
from argxai.training.heart_sounds.datasets import read_yaseen


def evaluate_paper_shape(shape_name: str, lengths: Doubles, coefficients: Doubles) -> Doubles:
    """Return the paper's shape (its Table 2), with break points given as segment lengths to allow box bounds."""
    hinges = np.maximum(GRID - np.cumsum(lengths)[:, None], 0)
    if shape_name == "MR":
        return np.full_like(GRID, coefficients[0])
    if shape_name == "AS":
        return np.asarray(coefficients[0] + coefficients[1] * GRID - (coefficients[1] + coefficients[2]) * hinges[0])
    click = coefficients[0] + coefficients[1] * (GRID - 2 * hinges[0] + hinges[1])
    return np.asarray(click if shape_name == "MVP" else click + coefficients[2] * hinges[2])


def fit_with_lbfgs(shape_name: str, contour: Doubles, seconds: float, ms_medians: tuple[float, float]) -> float:
    apex = ms_medians[0] if shape_name == "MS" else GRID[contour.argmax()]
    apex = max(apex, GRID[1])
    rise_slope, last_length = (contour.max() - contour[0]) / apex, max(ms_medians[1], GRID[1])
    end_slope = (contour[-1] - np.interp(1 - last_length, GRID, contour)) / last_length
    lengths, coefficients, bounds = {
        "MR": ([], [contour.mean()], []),
        "AS": ([apex], [contour[0], rise_slope, rise_slope], [(0.2, 0.8)]),
        "MVP": ([apex, apex], [contour[0], rise_slope], [(0, 0.04 / seconds), (0, 0.06 / seconds)]),
        "MS": (
            [apex, apex, 1 - last_length - 2 * apex],
            [contour[0], rise_slope, end_slope],
            [(0, 0.06 / seconds), (0, 1), (0, 1)],
        ),
    }[shape_name]
    length_count, energy = len(lengths), contour @ contour

    def compute_error(values: Doubles) -> float:
        residual = evaluate_paper_shape(shape_name, values[:length_count], values[length_count:]) - contour
        return float(residual @ residual / energy)

    limits = [*bounds, (None, None), *[(0, None)] * (len(coefficients) - 1)]
    return float(minimize(compute_error, [*lengths, *coefficients], method="L-BFGS-B", bounds=limits).fun)


def measure_call(function: Callable[[], Any]) -> tuple[Any, float]:
    start = time.perf_counter()
    return function(), (time.perf_counter() - start) * 1000


def main(data_directory: Path) -> None:
    model = cast(DiagramNet, argxai.load_pack("murmur").model)
    evaluations = [
        (clip.label, model.evaluate_shapes(decode_audio(clip.path)))
        for clip in read_yaseen(data_directory / "yaseen")[::5]
    ]
    murmurs = [evaluation.observation.murmur for _, evaluation in evaluations if evaluation.observation.murmur]
    breaks = np.median(
        [evaluation.fits["MS"].break_points for label, evaluation in evaluations if label == "MS" and evaluation.fits],
        axis=0,
    )
    fitters = {name: ShapeFitter(shape) for name, shape in evaluations[0][1].shapes.items() if shape.pieces}
    rows: dict[str, list[tuple[float, float, float, float]]] = {name: [] for name in fitters}
    for murmur in murmurs:
        for name, fitter in fitters.items():
            fit, search_ms = measure_call(partial(fitter.fit_contour, murmur.contour, murmur.duration_seconds))
            error, lbfgs_ms = measure_call(
                partial(fit_with_lbfgs, name, murmur.contour, murmur.duration_seconds, (breaks[1], 1 - breaks[3]))
            )
            rows[name].append((search_ms, lbfgs_ms, fit.error, error))
    print(f"{len(murmurs)} murmurs; median ms, and mean error as a share of the murmur's energy")
    print(f"{'shape':6}{'search':>9}{'L-BFGS':>9}{'ratio':>7}{'search':>9}{'L-BFGS':>9}")
    tables = {name: np.array(shape_rows) for name, shape_rows in rows.items()}
    for name, table in (tables | {"all": sum(tables.values()) / [1, 1, len(tables), len(tables)]}).items():
        search_ms, lbfgs_ms = (statistics.median(column) for column in table.T[:2])
        print(
            f"{name:6}{search_ms:9.3f}{lbfgs_ms:9.3f}{lbfgs_ms / search_ms:6.0f}x"
            f"{table[:, 2].mean():9.4f}{table[:, 3].mean():9.4f}"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
