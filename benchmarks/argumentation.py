"""Benchmark labelling and extensions against clingo, rule evaluation by rule count, and tloc's conflict rate.

python -m benchmarks.argumentation
"""

import random
import statistics
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import clingo
import yaml

import argxai
from argxai.argumentation.extensions import DEFAULT_MAX_EXTENSIONS, Semantics
from argxai.argumentation.frameworks import AbstractFramework, parse_framework
from argxai.argumentation.graph_builder import GraphBuilder
from argxai.argumentation.rules import RuleSet, load_rules
from argxai.io.documents import read_document
from argxai.io.findings import FindingsReader
from argxai.io.resources import get_resource_directory
from argxai.models.base import RowModel
from argxai.schema.case import Case
from argxai.schema.spec import PackSpec

ARGUMENT_COUNT = 2_000
FRAMEWORK_COUNT = 15
CASE_COUNT = 21
REPEAT_COUNT = 3

_BASE_ENCODING = "out(X) :- in(Y), att(Y,X). #show in/1."
_COMPLETE_ENCODING = f"""{_BASE_ENCODING} {{in(X)}} :- arg(X). :- in(X), out(X). exposed(X) :- att(Y,X), not out(Y).
    :- in(X), exposed(X). :- arg(X), not in(X), not exposed(X)."""
# Grounded is left to the grounder, and preferred to clingo's own enumeration of subset-maximal models.
ENCODINGS: dict[Semantics, tuple[str, list[str]]] = {
    "grounded": (f"{_BASE_ENCODING} in(X) :- arg(X), out(Y) : att(Y,X).", []),
    "complete": (_COMPLETE_ENCODING, []),
    "preferred": (_COMPLETE_ENCODING, ["--heuristic=Domain", "--enum-mode=domRec", "--dom-mod=true,show"]),
    "stable": (f"{_BASE_ENCODING} in(X) :- arg(X), not out(X).", []),
}


def time_interleaved(tasks: Sequence[Callable[[], object]]) -> list[float]:
    """Return each task's median CPU time in ms. Runs are interleaved, so that system load affects all tasks equally."""
    times: list[list[float]] = [[] for _ in tasks]
    for _ in range(REPEAT_COUNT):
        for task, task_times in zip(tasks, times, strict=True):
            start = time.process_time()
            task()
            task_times.append((time.process_time() - start) * 1e3)
    return [statistics.median(task_times) for task_times in times]


def to_apx_text(framework: AbstractFramework) -> str:
    attacks = (f"att({source},{target}).\n" for source, target in framework.attacks)
    return "".join([*(f"arg({name}).\n" for name in framework.names), *attacks])


def parse_with_clingo(apx: str, semantics: Semantics) -> clingo.Control:
    program, options = ENCODINGS[semantics]
    control = clingo.Control([str(DEFAULT_MAX_EXTENSIONS), *options])
    control.add("base", [], apx + program)
    return control


def solve_with_clingo(apx: str, semantics: Semantics) -> list[Sequence[clingo.Symbol]]:
    control = parse_with_clingo(apx, semantics)
    control.ground([("base", [])])
    with control.solve(yield_=True) as models:
        return [model.symbols(shown=True) for model in models]


def solve_from_text(apx: str, semantics: Semantics) -> object:
    return parse_framework(apx.encode(), "random.apx").compute_extensions(semantics)


def compare_with_clingo() -> None:
    print(f"{FRAMEWORK_COUNT} random frameworks of {ARGUMENT_COUNT} arguments and twice as many attacks; median ms")
    print(f"{'':10} {'clingo':>8} {'argxai':>8} {'ratio':>6} {'lowest':>7}   ratio if both read apx, if neither does")
    for semantics in ENCODINGS:
        rows = []
        for seed in range(100, 100 + FRAMEWORK_COUNT):
            rng = random.Random(seed)
            attacks = [
                (rng.randrange(ARGUMENT_COUNT), rng.randrange(ARGUMENT_COUNT)) for _ in range(2 * ARGUMENT_COUNT)
            ]
            framework = AbstractFramework([str(index) for index in range(ARGUMENT_COUNT)], attacks)
            apx = to_apx_text(framework)
            peer_extensions = [
                sorted(atom.arguments[0].number for atom in model) for model in solve_with_clingo(apx, semantics)
            ]
            if sorted(peer_extensions) != framework.compute_extensions(semantics).sets:
                raise SystemExit(f"clingo and argxai disagree on {semantics}, seed {seed}")
            text_tasks = [
                partial(task, apx, semantics) for task in (solve_with_clingo, parse_with_clingo, solve_from_text)
            ]
            rows.append(time_interleaved([*text_tasks, partial(framework.compute_extensions, semantics)]))
        peer_ms, peer_parse_ms, text_ms, argxai_ms = (statistics.median(column) for column in zip(*rows, strict=True))
        min_ratio = min(row[0] / row[3] for row in rows)
        matched_ratios = f"{peer_ms / text_ms:24.1f} {(peer_ms - peer_parse_ms) / argxai_ms:16.1f}"
        print(
            f"{semantics:10} {peer_ms:8.1f} {argxai_ms:8.2f} "
            f"{peer_ms / argxai_ms:6.1f} {min_ratio:7.1f} {matched_ratios}"
        )


def compare_on_many_extensions() -> None:
    rng = random.Random(100)
    attacks = [(rng.randrange(30), rng.randrange(30)) for _ in range(45)]
    framework = AbstractFramework(
        [str(index) for index in range(30)], attacks + [(target, source) for source, target in attacks[:30]]
    )
    apx = to_apx_text(framework)
    peer_ms, argxai_ms = time_interleaved(
        [lambda: solve_with_clingo(apx, "complete"), lambda: framework.compute_extensions("complete")]
    )
    extension_count = len(framework.compute_extensions("complete").sets)
    print(
        f"30 arguments with mutual attacks, {extension_count} complete extensions: "
        f"clingo {peer_ms:.1f} ms, argxai {argxai_ms:.1f} ms"
    )


def generate_random_rules(rule_count: int, findings: list[str], rng: random.Random) -> dict[str, Any]:
    """Return chained, conflicting rules: 10% strict, 10% with an exception, and priorities between opponents."""
    rules: list[dict[str, Any]] = []
    opponents: dict[str, list[str]] = {}
    for index in range(rule_count):
        claim, strict = f"c{rng.randrange(rule_count // 2)}", rng.random() < 0.1
        conclusion, denial = (claim, f"not {claim}")[:: 1 if strict or rng.random() < 0.6 else -1]
        condition = [rng.choice(["{}", "any({}, {})", "at_least(2, {}, {}, {})"]).format(*rng.sample(findings, 3))]
        if rules and rng.random() < 0.5:
            condition.append(rng.choice(rules)["then"])
        if strict:  # a claim of its own, so that strict rules never contradict each other
            conclusion = f"s{index}"
        rule = {"id": f"r{index}", "if": condition, "then": conclusion, "strict": strict, "source": "-", "says": "-"}
        if not strict:
            rule["overrides"] = [opponent_id for opponent_id in opponents.get(denial, []) if rng.random() < 0.5]
            rule["unless"] = [f"not {rng.choice(findings)}"] * (rng.random() < 0.1)
            opponents.setdefault(conclusion, []).append(f"r{index}")
        rules.append(rule)
    return {"claims": {rule["then"].removeprefix("not "): {"says": "-"} for rule in rules}, "rules": rules}


def apply_and_label(rules: RuleSet, case: Case) -> GraphBuilder:
    builder = GraphBuilder(case.findings)
    rules.apply_to_graph(builder, case, {})
    builder.compute_labels()
    return builder


def sample_cases(spec: PackSpec, case_count: int, presence_probability: float, rng: random.Random) -> list[Case]:
    reader, cases = FindingsReader(spec), []
    for _ in range(case_count):
        known_findings = [finding for finding in spec.findings if rng.random() > 0.2]
        cases.append(
            reader.read_case(
                {
                    finding.id: rng.random() < presence_probability
                    if finding.states and not finding.cuts
                    else rng.uniform(finding.limits[0] or 0, finding.limits[1] or 90)
                    for finding in known_findings
                }
            )
        )
    return cases


def time_rules() -> None:
    findings = [f"f{index}" for index in range(60)]
    spec_fields = {"hypotheses": [{"id": "a"}, {"id": "b"}], "findings": [{"id": finding} for finding in findings]}
    random_spec = PackSpec.model_validate({"id": "random", "model": {"kind": "none"}, **spec_fields})
    rng = random.Random(0)
    tloc_directory = get_resource_directory("knowledge") / "packs" / "tloc"
    with tempfile.TemporaryDirectory() as directory:
        rule_sets = {
            "tloc": (tloc_directory / "rules.yaml", read_document(tloc_directory / "pack.yaml", PackSpec), 0.2)
        }
        for rule_count in (500, 5_000):
            path = Path(directory) / f"{rule_count}.yaml"
            path.write_text(yaml.dump(generate_random_rules(rule_count, findings, rng), Dumper=yaml.CSafeDumper))
            rule_sets[f"{rule_count} rules"] = (path, random_spec, 0.8)

        load_ms = time_interleaved([partial(load_rules, path, spec) for path, spec, _ in rule_sets.values()])
        tasks = []
        for path, spec, presence_probability in rule_sets.values():
            rules = load_rules(path, spec)
            tasks.append(
                [
                    partial(apply_and_label, rules, case)
                    for case in sample_cases(spec, CASE_COUNT, presence_probability, rng)
                ]
            )

    interleaved_ms = [
        statistics.median(times) for times in zip(*map(time_interleaved, zip(*tasks, strict=True)), strict=True)
    ]
    # When timed alone, a small rule set stays in the CPU cache.
    isolated_ms = [statistics.median(time_interleaved(set_tasks)) for set_tasks in tasks]
    print("\nOne case: firing, attacks, pending rules, and labels; a fifth of the findings unknown; median ms")
    print(f"{'':11} {'mixed':>8} {'alone':>8} {'loading':>8} {'arguments':>10} {'attacks':>8} {'pending':>8}")
    for row, name in enumerate(rule_sets):
        builders = [task() for task in tasks[row]]
        sizes = [(len(builder.arguments), len(builder.attacks), len(builder.pending_rules)) for builder in builders]
        argument_count, attack_count, pending_count = (statistics.median(column) for column in zip(*sizes, strict=True))
        times = f"{interleaved_ms[row]:8.2f} {isolated_ms[row]:8.2f} {load_ms[row]:8.0f}"
        print(f"{name:11} {times} {argument_count:10} {attack_count:8} {pending_count:8}")
    print(f"{'5000 / 500':11} {interleaved_ms[2] / interleaved_ms[1]:8.1f} {isolated_ms[2] / isolated_ms[1]:8.1f}")


def count_conflicts() -> None:
    pack = argxai.load_pack("tloc")
    assert isinstance(pack.model, RowModel)
    columns, rows, rng = pack.model.columns, pack.model.sample_rows(1_000, seed=11), random.Random(11)
    print(f"\nHow often a rule of tloc contradicts its network, on {len(rows)} simulated cases")
    for unknown_fraction in (0.0, 0.3, 0.6):
        conflicts, confident_conflicts = [], []
        for row in rows:
            case = {
                column.id: column.value(code)
                for column, code in zip(columns, row, strict=True)
                if rng.random() >= unknown_fraction
            }
            explanation = pack.explain(case)
            conflicts.append(any("rule" in reason.code for reason in explanation.verdict.reasons))
            confident_conflicts += conflicts[-1:] * (explanation.prediction.hypotheses[0].probability > 0.9)
        rates_text = (
            f"{statistics.mean(conflicts):.1%} of all, {statistics.mean(confident_conflicts):.1%} of those above 90%"
        )
        print(f"{unknown_fraction:.0%} unknown: {rates_text}")


if __name__ == "__main__":
    compare_with_clingo()
    compare_on_many_extensions()
    time_rules()
    count_conflicts()
