"""A full default explanation of `tloc` against lime plus DiCE, with the CLI's cold start and a worker's memory.

python -m benchmarks.explanation
"""

import contextlib
import gc
import io
import json
import subprocess
from collections import Counter
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import argxai
from argxai.models.base import Floats, encode_rows
from benchmarks.paths import ARGXAI_EXECUTABLE
from benchmarks.server import run_server
from benchmarks.timing import measure_milliseconds

CASE_COUNT, PEER_CASE_COUNT, COLD_START_COUNT = 2000, 16, 10
MAX_UNKNOWN_FRACTION = 0.7

Findings = dict[str, Any]


def sample_cases(pack: argxai.Pack, seed: int) -> list[Findings]:
    """Return cases simulated from the network, each with a random fraction of unknown findings."""
    rng, columns = np.random.default_rng(seed), pack.model.columns
    return [
        {
            column.id: column.value(code)
            for column, code in zip(columns, row, strict=True)
            if rng.random() >= unknown_fraction
        }
        for row, unknown_fraction in zip(
            pack.model.sample_rows(CASE_COUNT, seed), rng.uniform(0, MAX_UNKNOWN_FRACTION, CASE_COUNT), strict=True
        )
    ]


class LimeDicePeer:
    """lime's attribution for the top diagnosis and DiCE's counterfactual for each rival, with default settings.

    Both call argxai's vectorised model and receive only the known findings. Setup is not timed.
    """

    def __init__(self, pack: argxai.Pack, findings: Findings) -> None:
        import dice_ml
        import pandas as pd
        from lime.lime_tabular import LimeTabularExplainer

        self.model = pack.model
        self.row = encode_rows(self.model.columns, [findings])[0]
        self.known_indices = np.flatnonzero(~np.isnan(self.row))
        columns = [self.model.columns[index] for index in self.known_indices]
        background = self.model.sample_rows(1000, 0)[:, self.known_indices]
        self.lime = LimeTabularExplainer(
            background, categorical_features=range(len(columns)), discretize_continuous=False, random_state=0
        )
        names = [column.id for column in columns]
        codes = np.vstack([self.row[self.known_indices], background]).astype(int)
        frame = pd.DataFrame(codes, columns=names).astype(str)
        data = dice_ml.Data(
            dataframe=frame.assign(label=self.predict(frame)), continuous_features=[], outcome_name="label"
        )
        self.dice = dice_ml.Dice(data, dice_ml.Model(model=self, backend="sklearn"), method="random")
        self.query, self.mutable_columns = frame[:1], [column.id for column in columns if column.mutable]
        self.counterfactual_sizes: dict[int, int] = {}  # of the counterfactuals that DiCE found, by rival

    def predict_proba(self, known_values: Any) -> Floats:
        rows = np.tile(self.row, (len(known_values), 1))
        rows[:, self.known_indices] = np.asarray(known_values, dtype=float)
        return self.model.predict_rows(rows)

    def predict(self, known_values: Any) -> Any:
        return self.predict_proba(known_values).argmax(axis=1)

    def explain_case(self) -> None:
        from raiutils.exceptions import UserConfigValidationException

        top, *rivals = np.argsort(-self.predict_proba(self.query)[0]).tolist()
        self.lime.explain_instance(self.row[self.known_indices], self.predict_proba, labels=(top,))
        for rival in rivals:
            with (
                contextlib.suppress(UserConfigValidationException),  # DiCE found none
                contextlib.redirect_stdout(io.StringIO()),
                contextlib.redirect_stderr(io.StringIO()),
            ):
                result = self.dice.generate_counterfactuals(
                    self.query, 1, desired_class=rival, features_to_vary=self.mutable_columns, random_seed=0
                )
                counterfactuals = result.cf_examples_list[0].final_cfs_df[self.query.columns]
                self.counterfactual_sizes[rival] = int(
                    (counterfactuals.to_numpy(dtype=float)[0] != self.row[self.known_indices]).sum()
                )


def compare_speed(pack: argxai.Pack, cases: list[Findings]) -> None:
    peers = [LimeDicePeer(pack, case) for case in cases[:PEER_CASE_COUNT]]
    peers[0].explain_case()
    pack.explain(cases[0])
    gc.collect()
    gc.freeze()  # as the server does after loading
    argxai_times, peer_times, cases_per_peer = [], [], len(cases) // len(peers)
    for peer_index, peer in enumerate(peers):  # interleaved, so that a busy machine slows both alike
        peer_times.append(measure_milliseconds(peer.explain_case))
        argxai_times += [
            measure_milliseconds(pack.explain, case)
            for case in cases[peer_index * cases_per_peer : (peer_index + 1) * cases_per_peer]
        ]
    print(
        f"explanation: median {median(argxai_times):.2f} ms, "
        f"p99 {np.percentile(argxai_times, 99):.1f} ms ({len(argxai_times)} cases)"
    )
    print(
        f"lime + DiCE: median {median(peer_times):.0f} ms ({len(peer_times)} cases), "
        f"{median(peer_times) / median(argxai_times):.0f}x ours"
    )
    pairs = [
        (
            len(evidence_item.changes),
            peer.counterfactual_sizes.get(pack.spec.hypothesis_ids.index(evidence_item.hypothesis)),
        )
        for peer, case in zip(peers, cases, strict=False)
        for evidence_item in pack.explain(case).evidence
        if evidence_item.kind == "counterfactual" and not evidence_item.parent
    ]
    found_count = sum(size is not None for _, size in pairs)
    minimal_count = sum(min_size == size for min_size, size in pairs)
    print(
        f"  of our {len(pairs)} counterfactuals on those cases, "
        f"DiCE found {found_count}, {minimal_count} of them as small"
    )


def check_counterfactuals(pack: argxai.Pack, cases: list[Findings]) -> None:
    counts = Counter[str]()
    for case in cases:
        explanation = pack.explain(case)
        counts[explanation.verdict.status] += 1
        for evidence_item in explanation.evidence:
            if evidence_item.kind == "no_counterfactual":
                counts.update(asked=1, proved=evidence_item.proved)
            elif evidence_item.kind == "counterfactual":
                changed_case, changes = case | evidence_item.changes, evidence_item.changes.keys()
                is_mutable = all(name in case and pack.spec.finding_by_id[name].mutable for name in changes)
                is_forbidden = any(
                    combination.items() <= changed_case.items() and combination.keys() & changes
                    for combination in pack.spec.forbidden
                )
                prediction = pack.predict(changed_case)
                subtypes = [
                    name for name, parent in pack.spec.parent_by_subtype.items() if parent == evidence_item.parent
                ]
                leader = max(subtypes, key=prediction.probability, default=prediction.top)
                is_valid = is_mutable and not is_forbidden and leader == evidence_item.hypothesis
                counts.update(asked=1, found=1, proved=evidence_item.minimal, valid=is_valid)
    print(f"verdicts: {counts['accepted']} accepted, {counts['undecided']} undecided")
    print(f"counterfactuals: {counts['valid']} of {counts['found']} valid")
    print(f"  {counts['proved']} of {counts['asked']} proved minimal, or proved not to exist")


def time_cold_start(case: Findings) -> None:
    with TemporaryDirectory() as directory:
        (path := Path(directory, "case.json")).write_text(json.dumps(case))
        command = [ARGXAI_EXECUTABLE, "explain", "tloc", str(path)]
        times = [measure_milliseconds(subprocess.check_output, command) for _ in range(COLD_START_COUNT)]
    print(f"command line, cold: median {median(times) / 1e3:.2f} s of {COLD_START_COUNT}")


def measure_worker(cases: list[Findings]) -> None:
    with run_server("--only=tloc") as (client, supervisor):

        def post_case(case: Findings) -> None:
            client.post("/v1/packs/tloc/explain", json={"findings": case}).raise_for_status()

        times = [measure_milliseconds(post_case, case) for case in cases]
        memory_mb = (
            max(process.memory_info().rss for process in (supervisor, *supervisor.children(recursive=True))) / 1e6
        )
    print(f"REST: median {median(times):.1f} ms, p99 {np.percentile(times, 99):.1f} ms")
    print(f"largest worker after {len(cases)} requests: {memory_mb:.0f} MB")


def main() -> None:
    pack = argxai.load_pack("tloc")
    cases = sample_cases(pack, seed=2027)
    time_cold_start(cases[0])
    compare_speed(pack, cases)
    check_counterfactuals(pack, cases)
    measure_worker(cases)


if __name__ == "__main__":
    main()
