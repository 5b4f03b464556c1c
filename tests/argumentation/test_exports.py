"""Exports and the argument map, parsed by their target tools."""

import json
import random
import shutil
import subprocess
from itertools import pairwise
from xml.etree import ElementTree

import arguebuf
import networkx
import pytest
from py_arg.algorithms.semantics.get_grounded_extension import get_grounded_extension

from argxai.argumentation.exports import to_aif, to_aif_json, to_apx, to_argdown, to_dot, to_networkx, to_pyarg
from argxai.argumentation.frameworks import parse_framework
from argxai.argumentation.grounded import label_graph
from argxai.figures.argument_map import draw_argument_map
from argxai.schema.graph import Argument, Attack, Graph, Statement

SPECIAL_CHARACTER_TEXT = 'Müller said "no" & <script>x</script> \\N &amp; [a] #b *c* // d\n\n(1) e\x07 \\'
SVG_NAMESPACE = "{http://www.w3.org/2000/svg}"


def make_graph(statement_count, conclusions, premises, attacks, text="text"):
    statement_labels, labels = label_graph(statement_count, conclusions, premises, [attack[:2] for attack in attacks])
    statements = [
        Statement(id=f"s:{index}", form="claim", text=f"{text} S{index}", label=label)
        for index, label in enumerate(statement_labels)
    ]
    common_fields = {"scheme": "rule", "source": "rule", "evidence": [], "critical_questions": []}
    arguments = [
        Argument(
            id=f"a:{index}",
            text=f"{text} A{index}",
            premises=[f"s:{premise}" for premise in premises[index]],
            conclusion=f"s:{conclusions[index]}",
            label=label,
            **common_fields,
        )
        for index, label in enumerate(labels)
    ]
    edges = [Attack(source=f"a:{source}", target=f"a:{target}", kind=kind) for source, target, kind in attacks]
    return Graph(statements=statements, arguments=arguments, attacks=edges)


def make_small_graph(text="text"):
    attacks = [(2, 1, "undercut"), (3, 1, "rebut"), (4, 0, "undermine")]
    return make_graph(5, range(5), [[], [0], [], [], []], attacks, text)


def generate_random_graphs(graph_count):
    rng = random.Random(5)
    for _ in range(graph_count):
        statement_count, argument_count = rng.randint(1, 6), rng.randint(1, 9)
        premises = [
            rng.sample(range(statement_count), min(statement_count, rng.choice([0, 1, 2])))
            for _ in range(argument_count)
        ]
        pairs = {(rng.randrange(argument_count), rng.randrange(argument_count)) for _ in range(rng.randint(0, 5))}
        attacks = [(*pair, rng.choice(["rebut", "undercut", "undermine"])) for pair in sorted(pairs)]
        yield make_graph(
            statement_count, [rng.randrange(statement_count) for _ in range(argument_count)], premises, attacks
        )


@pytest.fixture(scope="module", params=["awkward", "tloc"])
def graph(request):
    if request.param == "awkward":
        return make_small_graph(SPECIAL_CHARACTER_TEXT)
    reports = [{"source": 'the "witness"', "value": "yes"}, {"source": "the 'witness'", "value": "no"}]
    findings = {"upright_only": "yes", "sweating": "yes", "eyes_closed": "yes", "palpitations": "yes"}
    return request.getfixturevalue("tloc").explain({**findings, "pallor": reports}).graph


def compute_apx_labels(graph):
    framework = parse_framework(to_apx(graph).encode(), "graph.apx")
    argument_count = len(framework.names)
    return label_graph(argument_count, range(argument_count), [()] * argument_count, framework.attacks)[1][
        : len(graph.arguments)
    ]


def test_apx_and_pyarg_exports_preserve_labels_with_circular_support():
    circular_count = 0
    for graph in generate_random_graphs(300):
        assert compute_apx_labels(graph) == [argument.label for argument in graph.arguments]
        accepted_ids = {argument.name for argument in get_grounded_extension(to_pyarg(graph))}
        assert all((argument.id in accepted_ids) == (argument.label == "in") for argument in graph.arguments)
        circular_count += "circular_support" in accepted_ids
    assert circular_count > 20


def test_apx_export_preserves_explanation_labels(graph):
    assert compute_apx_labels(graph) == [argument.label for argument in graph.arguments]


def test_networkx_export_contains_all_nodes_and_edges(graph):
    network = to_networkx(graph)
    assert isinstance(network, networkx.DiGraph)
    assert dict(network.nodes(data="text")) == {node.id: node.text for node in [*graph.statements, *graph.arguments]}
    assert all(network.edges[attack.source, attack.target]["kind"] == attack.kind for attack in graph.attacks)
    assert network.number_of_edges() == len(graph.attacks) + sum(
        len(argument.premises) + 1 for argument in graph.arguments
    )


def test_aif_conflict_nodes_target_claims_or_inferences():
    links = {(edge["fromID"], edge["toID"]) for edge in to_aif(make_small_graph())["edges"]}
    assert {("s:2", "attack:1"), ("attack:1", "a:1"), ("attack:2", "s:1"), ("attack:3", "s:0")} <= links


def test_arguebuf_parses_aif_export(graph):
    loaded = arguebuf.load.aif(json.loads(to_aif_json(graph)))
    texts = {node_id: node.plain_text for node_id, node in loaded.atom_nodes.items()}
    scheme_count, edge_count = len(loaded.scheme_nodes), len(loaded.edges)
    assert graph.statements
    assert all(texts[statement.id] == statement.text for statement in graph.statements)
    assert scheme_count == len(graph.arguments) + len(graph.attacks)
    assert edge_count == 2 * len(graph.attacks) + sum(
        max(len(argument.premises), 1) + 1 for argument in graph.arguments
    )


def remove_whitespace(text):
    return "".join(character for character in text if character > " " and not character.isspace())


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_renders_dot_export_with_unchanged_text(graph):
    process = subprocess.run(["dot", "-Tsvg"], input=to_dot(graph).encode(), capture_output=True, check=True)
    assert not process.stderr
    groups = list(ElementTree.fromstring(process.stdout).iter(f"{SVG_NAMESPACE}g"))
    rendered_texts = [
        "".join(text.text for text in group.iter(f"{SVG_NAMESPACE}text"))
        for group in groups
        if group.get("class") == "node"
    ]
    expected = [f"{node.text}[{node.label}]" for node in [*graph.statements, *graph.arguments]]
    assert sorted(map(remove_whitespace, rendered_texts)) == sorted(map(remove_whitespace, expected))
    edge_count = sum(group.get("class") == "edge" for group in groups)
    assert edge_count == len(graph.attacks) + sum(len(argument.premises) + 1 for argument in graph.arguments)


def test_argdown_export_contains_relations_and_escapes_markup():
    blocks = to_argdown(make_small_graph("<b> [c] #d\n\n(1)")).split("\n\n")
    assert blocks[0] == r"[s-0]: \<b\> \[c\] \#d (1) S0 #out"
    assert blocks[7] == "(1) [s-0]\n----\n(2) [s-1]"
    assert blocks[8].splitlines()[1:] == ["  +> [s-2]", "  _> <a-1>"]
    assert blocks[9].splitlines()[1:] == ["  +> [s-3]", "  -> <a-1>"]


def assert_valid_map(graph):
    svg = ElementTree.fromstring(draw_argument_map(graph))
    elements = list(svg.iter())
    assert {element.get("data-argument") for element in elements} - {None} == {
        argument.id for argument in graph.arguments
    }
    assert graph.statements
    for statement in graph.statements:
        statement_elements = [element for element in elements if element.get("data-statement") == statement.id]
        assert statement_elements
        assert all(
            remove_whitespace(statement.text) in remove_whitespace("".join(element.itertext()))
            for element in statement_elements
        )
    attacks = {
        (element.get("data-source"), element.get("data-target")) for element in elements if element.get("data-source")
    }
    assert attacks == {(attack.source, attack.target) for attack in graph.attacks}

    boxes = []
    for group in svg.findall(f"{SVG_NAMESPACE}g[{SVG_NAMESPACE}rect]"):
        left, top = map(float, group.get("transform")[len("translate(") : -1].split())
        frame = group.find(f"{SVG_NAMESPACE}rect")
        boxes.append((left, top, top + float(frame.get("height"))))
        assert left + float(frame.get("width")) <= float(svg.get("width"))
        assert boxes[-1][2] <= float(svg.get("height"))
    boxes.sort()
    assert boxes
    assert all(box[0] < next_box[0] or box[2] < next_box[1] for box, next_box in pairwise(boxes))
    assert not svg.findall(f".//{SVG_NAMESPACE}script")


def test_argument_map_contains_all_nodes_without_overlap(graph):
    assert_valid_map(graph)


def test_argument_map_handles_cycles_and_long_chains():
    for graph in generate_random_graphs(60):
        assert_valid_map(graph)
    chain = make_graph(1500, range(1500), [[], *([index] for index in range(1499))], [])
    assert draw_argument_map(chain).count("data-label") == 2 * 1499
