"""Time full explanations on random inputs of typical size and ten times that size, none of them used for tuning.

python -m benchmarks.scaling
"""

import random
import tracemalloc
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import yaml

import argxai
from argxai.families.bayes.model import BayesModel
from argxai.families.bayes.network import BayesianNetwork, NetworkVariable
from argxai.schema.spec import PackSpec
from benchmarks.argumentation import generate_random_rules
from benchmarks.timing import measure_milliseconds

CASE_COUNT = 15
SIZES = [(40, 3, 0), (400, 3, 0), (40, 30, 0), (40, 3, 500), (40, 3, 5000)]  # findings, diagnoses, rules


def build_random_pack(finding_count: int, diagnosis_count: int, rule_count: int, directory: Path) -> argxai.Pack:
    """Return a pack in which every finding depends on the diagnosis, and every fourth also on the previous finding."""
    rng, names = np.random.default_rng(0), [f"f{index}" for index in range(finding_count)]
    hypotheses = tuple(f"h{index}" for index in range(diagnosis_count))
    variables = [
        NetworkVariable("diagnosis", hypotheses, (), np.full(diagnosis_count, 1 / diagnosis_count), np.array(50.0))
    ]
    for index, name in enumerate(names):
        parents = ("diagnosis", names[index - 1]) if index % 4 == 3 else ("diagnosis",)
        shape = (diagnosis_count, 2)[: len(parents)]
        table = rng.dirichlet([4, 4], shape)
        variables.append(NetworkVariable(name, ("present", "absent"), parents, table, np.full(shape, 50.0)))
    spec_fields = {"hypotheses": [{"id": name} for name in hypotheses], "findings": [{"id": name} for name in names]}
    spec = PackSpec.model_validate({"id": "random", "model": {"kind": "bayes"}, **spec_fields})
    path = directory / "rules.yaml"
    path.write_text(yaml.dump(generate_random_rules(rule_count, names, random.Random(0)), Dumper=yaml.CSafeDumper))
    return argxai.Pack.assemble(spec, BayesModel(BayesianNetwork(tuple(variables), "diagnosis"), spec), rules=path)


def main() -> None:
    print(f"{'findings':>8} {'diagnoses':>9} {'rules':>6} {'median ms':>10} {'slowest':>8} {'peak MB':>8}")
    for size in SIZES:
        with TemporaryDirectory() as directory:
            pack = build_random_pack(*size, Path(directory))
        model = pack.get_row_model()
        cases = [
            {column.id: column.value(code) for column, code in list(zip(model.columns, row, strict=True))[::2]}
            for row in model.sample_rows(CASE_COUNT, 1)
        ]
        pack.explain(cases[0])
        times = [measure_milliseconds(pack.explain, case) for case in cases]
        tracemalloc.start()
        pack.explain(cases[0])
        peak_mb = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        print(f"{size[0]:8} {size[1]:9} {size[2]:6} {median(times):10.1f} {max(times):8.1f} {peak_mb:8.1f}")


if __name__ == "__main__":
    main()
