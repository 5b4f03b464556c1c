"""The ids of arguments, statements and evidence items."""

import ast
import re
from pathlib import Path

import pytest

import argxai
from argxai.argumentation import ids
from argxai.argumentation.issues import Position


@pytest.mark.parametrize(
    ("actual", "expected"),
    [
        (ids.format_summary_id(Position("MI", holds=False)), "a:summary:not:MI"),
        (ids.format_evidence_id("attribution", None, "flu", "fever"), "e:attribution:flu:fever"),
        (ids.format_evidence_argument_id("e:attribution:flu:fever", "attribution", "sign"), "a:sign:flu:fever"),
        (ids.format_repeated_id("e:doubt", 1), "e:doubt"),
        (ids.format_repeated_id("e:doubt", 2), "e:doubt:2"),
        (ids.format_objection_id("strength", "a:sign:flu"), "a:objection:strength:sign:flu"),
        (ids.format_opinion_id(ids.format_rule_statement_id(("flu", True))), "a:opinion:rule:flu"),
        (ids.format_rule_argument_ids("fever", 1), ["a:rule:fever"]),
        (ids.format_rule_argument_ids("fever", 2), ["a:rule:fever:1", "a:rule:fever:2"]),
        (ids.format_transposition_id("a:rule:fever", ("flu", False)), "a:rule:fever:so:not:flu"),
        (ids.format_restricted_copy_id("s:rule:flu", "cold"), "s:rule:flu:against:cold"),
        (ids.format_conclusion_id(ids.format_proxy_id("a:rule:fever")), "s:rule:fever:holds"),
    ],
)
def test_ids_have_the_released_format(actual, expected):
    assert actual == expected


def test_predicates_match_whole_segments():
    assert ids.is_summary_id("a:summary:flu") and not ids.is_summary_id("a:summary_score:flu")
    assert ids.is_challenge_id("a:challenge:1") and not ids.is_challenge_id("a:challenge_test:asthma")
    assert ids.is_argument_id("a:model") and not ids.is_argument_id("asthma")


def test_only_the_ids_module_contains_id_literals():
    modules_with_literals = {
        path
        for path in Path(argxai.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and re.match("[ase]:", node.value)
    }
    assert modules_with_literals == {Path(ids.__file__)}
