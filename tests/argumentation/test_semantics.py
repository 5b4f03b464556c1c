"""The evaluator and the extensions against two oracles: PyArg, and the definitions applied to whole argument trees."""

import random
from itertools import combinations, product

import pytest
from py_arg.abstract_argumentation_classes.abstract_argumentation_framework import AbstractArgumentationFramework
from py_arg.abstract_argumentation_classes.argument import Argument
from py_arg.abstract_argumentation_classes.defeat import Defeat
from py_arg.algorithms.semantics.get_complete_extensions import get_complete_extensions
from py_arg.algorithms.semantics.get_grounded_extension import get_grounded_extension
from py_arg.algorithms.semantics.get_preferred_extensions import get_preferred_extensions
from py_arg.algorithms.semantics.get_stable_extensions import get_stable_extensions

from argxai.argumentation.extensions import find_extensions
from argxai.argumentation.grounded import label_graph

PYARG_SOLVERS = {
    "grounded": lambda framework: [get_grounded_extension(framework)],
    "complete": get_complete_extensions,
    "preferred": get_preferred_extensions,
    "stable": get_stable_extensions,
}


def solve_abstract_framework(argument_count, attacks, semantics, **options):
    return find_extensions(argument_count, range(argument_count), [()] * argument_count, attacks, semantics, **options)


@pytest.mark.parametrize("semantics", PYARG_SOLVERS)
def test_extensions_match_pyarg_on_random_frameworks(semantics):
    rng = random.Random(1)
    for _ in range(120):
        argument_count = rng.randint(1, 7)
        attacks = [
            (rng.randrange(argument_count), rng.randrange(argument_count))
            for _ in range(rng.randint(0, 2 * argument_count))
        ]
        attacks += [(target, source) for source, target in attacks if rng.random() < 0.4]
        nodes = [Argument(str(index)) for index in range(argument_count)]
        framework = AbstractArgumentationFramework(
            "", nodes, [Defeat(nodes[source], nodes[target]) for source, target in set(attacks)]
        )
        expected = sorted(
            sorted(int(node.name) for node in extension) for extension in PYARG_SOLVERS[semantics](framework)
        )
        assert solve_abstract_framework(argument_count, attacks, semantics).sets == expected, attacks


def build_trees(conclusions, premises):
    """Return every argument tree as (top step, set of steps). The set fully determines the attacks on the tree."""
    trees = set()
    while True:
        expanded_trees = {
            (step, frozenset({step}).union(*subtrees))
            for step, premise_indices in enumerate(premises)
            for subtrees in product(
                *(
                    [steps for top_step, steps in trees if conclusions[top_step] == premise]
                    for premise in premise_indices
                )
            )
        }
        if expanded_trees == trees:
            return trees
        trees = expanded_trees


def enumerate_complete_extensions(conclusions, premises, attacks):
    """Return each complete extension of the trees, as the top steps of its members and of the undefeated trees."""
    trees = build_trees(conclusions, premises)
    steps = range(len(conclusions))

    def get_undefeated_steps(attackers):
        attacked_steps = {target for source, target in attacks if source in attackers}
        return {top_step for top_step, tree_steps in trees if attacked_steps.isdisjoint(tree_steps)}

    candidates = (set(subset) for size in range(len(steps) + 1) for subset in combinations(steps, size))
    return [
        (accepted_steps, undefeated_steps)
        for accepted_steps in candidates
        if accepted_steps <= (undefeated_steps := get_undefeated_steps(accepted_steps))
        and get_undefeated_steps(undefeated_steps) == accepted_steps
    ]


def test_labels_and_extensions_match_argument_trees_with_circular_support():
    rng = random.Random(2)
    multi_extension_count = 0
    for _ in range(1500):
        statement_count, argument_count = rng.randint(1, 4), rng.randint(1, 7)
        conclusions = [rng.randrange(statement_count) for _ in range(argument_count)]
        premises = [rng.choices(range(statement_count), k=rng.choice([0, 0, 1, 1, 2])) for _ in range(argument_count)]
        attacks = [
            (rng.randrange(argument_count), rng.randrange(argument_count))
            for _ in range(rng.randint(0, argument_count))
        ]
        attacks += [(b, a) for a, b in attacks if rng.random() < 0.4]
        graph = (statement_count, conclusions, premises, attacks)

        complete_extensions = enumerate_complete_extensions(conclusions, premises, attacks)
        multi_extension_count += len(complete_extensions) > 1
        accepted_steps, undefeated_steps = complete_extensions[0]
        labels = [
            "in" if a in accepted_steps else "undecided" if a in undefeated_steps else "out"
            for a in range(argument_count)
        ]
        labels_by_statement = [
            {labels[a] for a in range(argument_count) if conclusions[a] == statement}
            for statement in range(statement_count)
        ]
        statement_labels = [
            next((label for label in ("in", "undecided") if label in supporter_labels), "out")
            for supporter_labels in labels_by_statement
        ]
        assert label_graph(*graph) == (statement_labels, labels), graph

        expected = {
            "complete": [members for members, _ in complete_extensions],
            "preferred": [
                members
                for members, _ in complete_extensions
                if not any(members < other_members for other_members, _ in complete_extensions)
            ],
            "stable": [members for members, not_out_steps in complete_extensions if members == not_out_steps],
        }
        for semantics, extensions in expected.items():
            assert find_extensions(*graph, semantics).sets == sorted(map(sorted, extensions)), (semantics, graph)
    assert multi_extension_count > 150


def test_label_graph_handles_long_chains_without_recursion():
    argument_count = 50_000
    _, attack_chain_labels = label_graph(
        argument_count,
        range(argument_count),
        [()] * argument_count,
        [(argument, argument + 1) for argument in range(argument_count - 1)],
    )
    assert attack_chain_labels == ["in", "out"] * (argument_count // 2)
    support_chain_labels, _ = label_graph(
        argument_count, range(argument_count), [(), *((statement,) for statement in range(argument_count - 1))], []
    )
    assert support_chain_labels == ["in"] * argument_count


def test_unfounded_cycles_are_rejected_in_cascade():
    conclusions, premises, attacks = [], [], []
    for link_index in range(5_000):
        # A statement with one circular and one founded argument; the circular one attacks the next link.
        conclusions += [2 * link_index, 2 * link_index, 2 * link_index + 1]
        premises += [(2 * link_index,), (), ()]
        attacks.append((3 * link_index + 2, 3 * link_index + 1))
        if link_index:
            attacks.append((3 * link_index - 3, 3 * link_index + 2))
    statement_labels, _ = label_graph(10_000, conclusions, premises, attacks)
    assert statement_labels == ["out", "in"] * 5_000


@pytest.mark.parametrize(("limit", "truncated"), [(1, True), (31, True), (32, False), (100, False)])
def test_truncated_is_set_only_if_limit_is_exceeded(limit, truncated):
    extensions = solve_abstract_framework(
        10, [(argument, argument ^ 1) for argument in range(10)], "preferred", limit=limit
    )
    assert len({tuple(extension) for extension in extensions.sets}) == min(limit, 32)
    assert extensions.truncated is truncated


def test_component_without_stable_extension_is_detected_beyond_limit():
    extensions = solve_abstract_framework(
        101, [*((argument, argument ^ 1) for argument in range(100)), (100, 100)], "stable", limit=10
    )
    assert (extensions.sets, extensions.truncated) == ([], False)
