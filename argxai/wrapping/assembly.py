"""Assemble a pack in memory from a wrapped model and its rules."""

import os
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from argxai.io.documents import read_bytes
from argxai.models.base import Model
from argxai.pack import Pack
from argxai.schema.errors import PackError
from argxai.schema.phrases import Phrases
from argxai.schema.spec import PackSpec
from argxai.wrapping.arguments import Document


def assemble_pack(spec: PackSpec, model: Model, phrases: Mapping[str, Phrases], rules: Document | None) -> Pack:
    """Return the pack for `model`.

    Args:
        spec: The pack specification.
        model: The model to explain.
        phrases: Phrases by language code.
        rules: A rule document or its path.
    """
    rule_text = read_rules(rules)
    with TemporaryDirectory() as temporary_directory:
        rules_path = Path(rules) if isinstance(rules, str | os.PathLike) else Path(temporary_directory, "rules.yaml")
        if isinstance(rules, Mapping) and rule_text:
            rules_path.write_bytes(rule_text)
        return Pack.assemble(spec, model, phrases, rules_path if rule_text else None)


def read_rules(rules: Document | None) -> bytes | None:
    """Return the contents of `rules.yaml`, or None without rules.

    Args:
        rules: A rule document or its path.
    """
    if isinstance(rules, Mapping):
        return yaml.safe_dump(dict(rules), sort_keys=False, allow_unicode=True).encode()
    return None if rules is None else read_bytes(Path(rules), PackError)
