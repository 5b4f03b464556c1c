"""A linked case against the sum of its parts, and the replay of challenged cases.

python -m benchmarks.links
"""

import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

import argxai
from benchmarks.explanation import sample_cases
from benchmarks.paths import ARGXAI_EXECUTABLE
from benchmarks.timing import measure_milliseconds

EXAMPLE_DIRECTORY = Path(__file__).parents[1] / "examples"
SOURCES = {
    "tloc": EXAMPLE_DIRECTORY / "tloc/appendix.json",
    "ecg": EXAMPLE_DIRECTORY / "ecg/infarct.hea",
    "auscultation": EXAMPLE_DIRECTORY / "auscultation/simulated",
}
REPLAY_COUNT = 1000


def print_ratio(name: str, parts: list[Callable[[], object]], whole: Callable[[], object], run_count: int) -> None:
    times = [[measure_milliseconds(function) for function in (*parts, whole)] for _ in range(run_count + 1)]
    *part_times, whole_time = np.median(times[1:], axis=0)
    print(
        f"{name}: {whole_time:.0f} ms linked, {sum(part_times):.0f} ms apart, ratio {whole_time / sum(part_times):.2f}"
    )


def count_reproduced_cases(pack: argxai.Pack) -> int:
    rng, reproduced_count = np.random.default_rng(0), 0
    for case in sample_cases(pack, seed=11)[:REPLAY_COUNT]:
        arguments = [item for item in pack.explain(case).graph.arguments if item.critical_questions]
        argument = arguments[rng.integers(len(arguments))]
        challenges = [
            {"finding": str(rng.choice(list(case)))},
            {"argument": argument.id, "question": argument.critical_questions[0].id, "author": "A reviewer"},
            {"diagnosis": str(rng.choice(list(pack.spec.hypothesis_by_id)))},
        ]
        saved_json = pack.explain(case, challenges=challenges[: rng.integers(1, 4)]).model_dump_json()
        reproduced_count += argxai.verify(argxai.Explanation.model_validate_json(saved_json), pack).is_reproduced
    return reproduced_count


def main() -> None:
    packs = {name: argxai.load_pack(name) for name in SOURCES}
    pack, linked_names = packs["tloc"], list(SOURCES)[1:]

    def explain_linked_case() -> object:
        case = pack.read(SOURCES["tloc"])
        for name in linked_names:
            case = pack.attach(case, name, SOURCES[name])
        return pack.explain(case)

    print_ratio("Python", [partial(packs[name].explain, SOURCES[name]) for name in SOURCES], explain_linked_case, 15)

    def create_command(name: str, *flags: str) -> Callable[[], object]:
        arguments = [ARGXAI_EXECUTABLE, "explain", name, SOURCES[name], "--format", "html", *flags]
        return partial(subprocess.check_output, arguments)

    linked_command = create_command("tloc", *(f"--with={name}={SOURCES[name]}" for name in linked_names))
    print_ratio("Command line, HTML report", list(map(create_command, SOURCES)), linked_command, 3)
    print(f"verify reproduces {count_reproduced_cases(pack)} of {REPLAY_COUNT} challenged cases")


if __name__ == "__main__":
    main()
