"""Design rules that ruff, mypy and import-linter cannot check."""

import ast
import re
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def syntax_trees():
    paths = [path for package in ("argxai", "api") for path in sorted((ROOT / package).rglob("*.py"))]
    assert len(paths) > 300
    return {path.relative_to(ROOT).as_posix(): ast.parse(path.read_bytes()) for path in paths}


def find_nodes(syntax_trees, node_type):
    return [
        (path, node) for path, tree in syntax_trees.items() for node in ast.walk(tree) if isinstance(node, node_type)
    ]


def iter_public_functions(parent):
    for node in parent.body:
        if not isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            continue
        if node.name.startswith("_") and node.name != "__init__":
            continue
        yield from iter_public_functions(node) if isinstance(node, ast.ClassDef) else [node]


def test_no_code_compares_the_input_of_a_spec(syntax_trees):
    comparisons = [f"{path}: {ast.unparse(node)}" for path, node in find_nodes(syntax_trees, ast.Compare)]
    assert [comparison for comparison in comparisons if re.search(r"spec\.input\b", comparison)] == []


def test_only_pack_reads_its_components(syntax_trees):
    readers = {
        path
        for path, node in find_nodes(syntax_trees, ast.Attribute)
        if node.attr == "_components" and ast.unparse(node.value) != "self" and path != "argxai/pack.py"
    }
    assert readers == set()


def test_public_class_names_are_unique(syntax_trees):
    name_counts = Counter(node.name for _, node in find_nodes(syntax_trees, ast.ClassDef) if node.name[0] != "_")
    assert [name for name, count in name_counts.items() if count > 1] == []


def test_public_docstrings_describe_every_parameter(syntax_trees):
    """Ruff checks an `Args` section only if there is one. Commands and routes describe theirs in annotations."""
    undocumented_parameters = [
        f"{path}: {function.name}({parameter.arg})"
        for path, tree in syntax_trees.items()
        for function in iter_public_functions(tree)
        if not re.search(r"router\.|@overload|@override|typer\.|\.command\(", ast.unparse(function))
        for parameter in ast.iter_child_nodes(function.args)
        if isinstance(parameter, ast.arg)
        and parameter.arg not in ("self", "cls")
        and not re.search(rf"^\s+\**{parameter.arg}:", ast.get_docstring(function) or "", re.MULTILINE)
    ]
    assert undocumented_parameters == []
