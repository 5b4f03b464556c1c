"""Each move of the dialogue on `tloc`, a warm template preview, and `templates check`.

python -m benchmarks.dialogue
"""

import subprocess
from collections.abc import Callable
from functools import partial

import numpy as np

import argxai
from argxai.authoring.isolation import RenderWorkerPool
from argxai.authoring.preview import preview_template
from benchmarks.explanation import Findings, sample_cases
from benchmarks.paths import ARGXAI_EXECUTABLE
from benchmarks.timing import measure_milliseconds

CASE_COUNT = 300
TEMPLATE_SOURCE = 'Because {{ reasons[:2] | clauses("because") }}, think of {{ top }}{{ top.estimate | aside }}.'


def main() -> None:
    pack, renderers = argxai.load_pack("tloc"), RenderWorkerPool()
    cases = sample_cases(pack, seed=7)[:CASE_COUNT]
    moves: dict[str, Callable[[Findings], object]] = {
        "why not": lambda case: pack.why(case, "epilepsy"),
        "what if": lambda case: pack.what_if(case, {"eyes_closed": "present"}),
        "challenge: doubt a finding": lambda case: pack.challenge(case, [{"finding": max(case)}]),
        "challenge: raise a question": lambda case: pack.challenge(
            case, [{"argument": "a:model", "question": "field"}]
        ),
        "next": pack.next,
        "sufficient": pack.sufficient,
        "positions": pack.positions,
        "template preview": lambda case: preview_template(renderers, pack, pack.read(case), TEMPLATE_SOURCE),
    }
    print(f"{'':30}{'median':>10}{'p95':>10}")
    for name, move in moves.items():
        move(cases[0])
        median, p95 = np.percentile([measure_milliseconds(move, case) for case in cases], [50, 95])
        print(f"{name:30}{median:7.1f} ms{p95:7.1f} ms")
    renderers.close()
    run_check = partial(subprocess.check_output, [ARGXAI_EXECUTABLE, "templates", "check"])
    print(f"{'templates check':30}{np.median([measure_milliseconds(run_check) for _ in range(3)]) / 1e3:8.1f} s")


if __name__ == "__main__":
    main()
