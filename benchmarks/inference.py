"""Exact inference against pyAgrum, on one case and on a batch.

python -m benchmarks.inference BIF_DIRECTORY
"""

import argparse
from pathlib import Path
from statistics import median

import numpy as np
import pyagrum

from argxai import Pack
from argxai.families.bayes.model import BayesModel
from argxai.families.bayes.network import BayesianNetwork, NetworkVariable
from argxai.schema.base import Value
from argxai.schema.case import Case
from argxai.schema.spec import PackSpec
from benchmarks.timing import measure_seconds

TARGETS = {"alarm": "LVFAILURE", "hepar2": "Cirrhosis", "pathfinder": "Fault"}
BATCH_SIZE, SINGLE_CALLS_PER_ROUND, UNKNOWN_FRACTION = 1000, 200, 0.3


def from_pyagrum(peer: pyagrum.BayesNet, target: str) -> BayesianNetwork:
    variables = []
    for name in sorted(peer.names()):
        table = peer.cpt(name)
        variables.append(
            NetworkVariable(name, peer.variable(name).labels(), tuple(reversed(table.names[1:])), table.toarray())
        )
    return BayesianNetwork(tuple(variables), target)


def sample_cases(model: BayesModel, leaves_only: bool) -> list[dict[str, Value]]:
    internal_nodes = (
        {parent for variable in model.network.variables for parent in variable.parents} if leaves_only else set()
    )
    rng = np.random.default_rng(1)
    return [
        {
            column.id: column.value(code)
            for column, code in zip(model.columns, row, strict=True)
            if column.id not in internal_nodes and rng.random() >= UNKNOWN_FRACTION
        }
        for row in model.sample_rows(BATCH_SIZE, 2)
    ]


def compare_with_pyagrum(path: Path, target: str) -> None:
    peer = pyagrum.loadBN(str(path))
    network = from_pyagrum(peer, target)
    spec = PackSpec.model_validate(
        {
            "id": path.stem,
            "model": {"kind": "bayes"},
            "hypotheses": [{"id": state} for state in network.hypotheses],
            "findings": [{"id": variable.name, "states": variable.states} for variable in network.findings],
        }
    )
    model = BayesModel(network, spec)
    pack = Pack.assemble(spec, model)
    engine = pyagrum.LazyPropagation(peer)
    engine.setNumberOfThreads(1)
    engine.addTarget(target)

    def run_pyagrum(findings: dict[str, Value]) -> list[float]:
        engine.setEvidence(findings)
        engine.makeInference()
        return list(engine.posterior(target).tolist())

    for leaves_only in (True, False):
        findings = sample_cases(model, leaves_only)
        cases = [Case(case_findings) for case_findings in findings]
        error = np.abs(
            model.predict(cases[:50]) - [run_pyagrum(case_findings) for case_findings in findings[:50]]
        ).max()
        peer_times, single_times, batch_times = [], [], []
        # Runs are interleaved, so that system load affects both libraries equally.
        for start in range(0, BATCH_SIZE, SINGLE_CALLS_PER_ROUND):
            peer_times += [
                measure_seconds(run_pyagrum, case_findings)
                for case_findings in findings[start : start + SINGLE_CALLS_PER_ROUND]
            ]
            single_times += [
                measure_seconds(model.predict, [case]) for case in cases[start : start + SINGLE_CALLS_PER_ROUND]
            ]
            batch_times.append(measure_seconds(model.predict, cases))
        peer_median, single_median, batch_median = median(peer_times), median(single_times), median(batch_times)
        explain_times = [measure_seconds(pack.explain, case_findings) for case_findings in findings[:41]][1:]
        print(
            f"{path.stem:<11}{'leaves' if leaves_only else 'all':<8}"
            f"{peer_median * 1e3:>9.2f}{single_median * 1e3:>9.3f}{peer_median / single_median:>7.1f}x"
            f"{batch_median * 1e3:>10.1f}{peer_median * BATCH_SIZE / batch_median:>7.0f}x"
            f"{median(explain_times) * 1e3:>10.1f}{max(explain_times) * 1e3:>8.0f}{error:>10.0e}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bif_directory", type=Path, help=f"contains {', '.join(f'{name}.bif' for name in TARGETS)}")
    network_directory = parser.parse_args().bif_directory
    print(
        f"Medians in ms. Of the variables that can be observed, {UNKNOWN_FRACTION:.0%} are unknown. "
        f"A batch has {BATCH_SIZE} cases."
    )
    print("network    observed  pyAgrum one case   ratio     batch   ratio   explain     max     error")
    for name, target in TARGETS.items():
        compare_with_pyagrum(network_directory / f"{name}.bif", target)


if __name__ == "__main__":
    main()
