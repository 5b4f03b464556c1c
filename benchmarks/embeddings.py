"""Benchmark group comparison against scikit-learn: python -m benchmarks.embeddings [--rows 1000 50000]

The rows are simulated, with 42 continuous features as in the paper, and six views. Every row is in one of the groups,
which is the worst case. The peer is scikit-learn's decision tree, as used by InterVENE, with and without the 5-fold
cross-validation that argxai always performs. The other metrics come from a real server and Chromium.
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from playwright.sync_api import Page
from sklearn.model_selection import cross_val_score
from sklearn.tree import DecisionTreeClassifier

from argxai.embeddings.arrays import from_arrays
from argxai.embeddings.building import build
from argxai.embeddings.explorer import Embeddings
from benchmarks.server import open_browser_page, run_server

# From the release of the pointer until the frame after the one that holds the new tree.
_LATENCY_OBSERVER_SCRIPT = """() => { window.answered = new Promise((resolve) => addEventListener("pointerup", () => {
  const start = performance.now();
  new MutationObserver(() => requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start))))
    .observe(document.querySelector(".diagrams"), { childList: true });
}, { capture: true, once: true })); }"""
_PAN_SCRIPT = """async () => {
  const [plot, times] = [document.querySelector(".plot"), []];
  for (let step = 0; step < 40; step++) {
    plot.dispatchEvent(new KeyboardEvent("keydown", { key: step % 2 ? "ArrowLeft" : "ArrowRight" }));
    await new Promise(requestAnimationFrame);
    times.push(performance.now());
  }
  return times.slice(1).map((time, index) => time - times[index]);
}"""


def simulate_activations(row_count: int) -> dict[str, Any]:
    rng = np.random.default_rng(row_count)
    features = rng.normal(size=(row_count, 42)) @ (np.eye(42) + rng.normal(0, 0.2, (42, 42)))
    arrays: dict[str, Any] = {"features": features}
    for epoch in (10, 50, 100):
        first_layer = np.maximum(features @ rng.normal(size=(42, 20)), 0)
        second_layer = np.maximum(first_layer @ rng.normal(size=(20, 20)), 0)
        score = (second_layer[:, :5].sum(axis=1) - second_layer[:, 5:10].sum(axis=1)) / second_layer.std()
        probabilities = 1 / (1 + np.exp(np.median(score) - score))
        arrays |= {
            f"layer 1@{epoch}": first_layer,
            f"layer 2@{epoch}": second_layer,
            f"probabilities@{epoch}": probabilities,
        }
    return arrays | {"truth": rng.random(row_count) < probabilities}


def time_interleaved(jobs: dict[str, Callable[[], object]], round_count: int) -> dict[str, float]:
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(round_count):
        for name, job in jobs.items():
            start = time.perf_counter()
            job()
            times[name].append(1000 * (time.perf_counter() - start))
    return {f"{name}, ms": median(durations) for name, durations in times.items()}


def drag_lasso(page: Page, left: float, right: float) -> None:
    box = page.locator(".plot").bounding_box()
    assert box
    corners = [(left, 0.01), (right, 0.01), (right, 0.99), (left, 0.99)]
    for index, (x, y) in enumerate(corners):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=4)
        if not index:
            page.mouse.down()
    page.mouse.up()


def measure_browser(url: str, split_x: float) -> dict[str, float]:
    with open_browser_page() as page:
        start = time.perf_counter()
        page.goto(f"{url}/#tloc/embeddings")
        page.get_by_role("heading", name="Layer 2, epoch 100").wait_for()
        load_ms = 1000 * (time.perf_counter() - start)
        page.wait_for_load_state("networkidle")
        frame_times = page.evaluate(_PAN_SCRIPT)
        drag_lasso(page, 0.01, split_x)
        latencies = []
        for _ in range(7):
            page.evaluate(_LATENCY_OBSERVER_SCRIPT)
            drag_lasso(page, split_x + 0.005, 0.99)
            latencies.append(page.evaluate("answered"))
            page.get_by_role("group", name="Decision tree").wait_for()
    return {
        "page load, ms": load_ms,
        "frame while panning, ms": median(frame_times),
        "lasso to painted tree, ms": median(latencies),
    }


def run_benchmark(row_count: int, directory: Path, round_count: int) -> dict[str, float]:
    arrays, path = simulate_activations(row_count), directory / f"rows{row_count}.npz"
    build(from_arrays(arrays), path, method="pca")
    embeddings = Embeddings(path)
    x_coordinates, ids = np.array(embeddings.get_points().x), np.array(embeddings.get_rows().ids)
    group_b_mask = x_coordinates > np.median(x_coordinates)
    request = {
        "a": {"ids": ids[~group_b_mask].tolist()},
        "b": {"ids": ids[group_b_mask].tolist()},
        "include": ["tree", "svg"],
    }
    tree = DecisionTreeClassifier(max_depth=3, min_samples_leaf=5, class_weight="balanced", random_state=0)
    peer_scores: list[float] = []

    def run_peer() -> None:
        peer_scores[:] = cross_val_score(tree, arrays["features"], group_b_mask, scoring="balanced_accuracy")
        tree.fit(arrays["features"], group_b_mask)

    with run_server("--show-rows", f"--embeddings={path}") as (client, server):
        jobs: dict[str, Callable[[], object]] = {
            "argxai in Python": lambda: embeddings.compare(request),
            "argxai over REST": lambda: client.post(
                f"/v1/embeddings/{path.stem}/compare", json=request
            ).raise_for_status(),
            "scikit-learn, one tree": lambda: tree.fit(arrays["features"], group_b_mask),
            "scikit-learn, cross-validated": run_peer,
        }
        metrics = time_interleaved(jobs, round_count) | measure_browser(str(client.base_url), split_x=0.4)
        processes = [server, *server.children(recursive=True)]
        metrics["server, all processes (PSS), MB"] = (
            sum(process.memory_full_info().pss for process in processes) / 2**20
        )
    metrics["balanced accuracy of argxai, %"] = 100 * embeddings.compare(request).balanced_accuracy
    metrics["balanced accuracy of scikit-learn, %"] = 100 * float(np.mean(peer_scores))
    return metrics


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[1000, 50_000])
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    with TemporaryDirectory() as directory:
        columns = [run_benchmark(row_count, Path(directory), options.rounds) for row_count in options.rows]
    print(f"| Rows | {' | '.join(f'{row_count:,}' for row_count in options.rows)} |\n|---|{'---|' * len(columns)}")
    for name in columns[0]:
        print(f"| {name} | {' | '.join(f'{column[name]:.1f}' for column in columns)} |")


if __name__ == "__main__":
    main()
