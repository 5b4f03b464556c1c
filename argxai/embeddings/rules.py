"""Export the paths of a tree as defeasible rules, in the format of a pack's `rules.yaml`."""

import re
from collections.abc import Mapping
from typing import Any

import yaml

from argxai.argumentation.rules.parser import KEYWORDS
from argxai.embeddings.paths import find_paths
from argxai.embeddings.tree_arguments import TreeArgumentBuilder
from argxai.schema.base import FORMAT_VERSION
from argxai.schema.embeddings import Comparison, TreeCondition
from argxai.schema.errors import OptionError


def export_rules(
    comparison: Comparison, argument_builder: TreeArgumentBuilder, group_hypotheses: Mapping[str, str | None]
) -> str:
    """Return a YAML document with one rule per significant path.

    Args:
        comparison: The comparison whose tree is exported.
        argument_builder: Verbalizes the conditions.
        group_hypotheses: The conclusion for `a` and for `b`. None concludes the claim `group_a` or `group_b`.

    Raises:
        OptionError: If no path is significant, or a name contains both kinds of quotation mark.
    """
    root, languages = comparison.tree, argument_builder.verbalizer.repository.builtin_languages
    paths = [path for path in find_paths(root) if path.is_significant and comparison.separable]
    if not paths:
        raise OptionError("The tree has no significant path, so there are no rules to export.", field="include")
    claims: dict[str, Any] = {}
    rules = []
    for rule_number, path in enumerate(paths, 1):
        group_id = path.leaf.group
        if group_hypotheses[group_id] is None:
            claim_texts = {
                lang: argument_builder.render_template(lang, "claim", form="member", side=group_id).rstrip(".")
                for lang in sorted(languages)
            }
            claims[f"group_{group_id}"] = {"says": claim_texts}
        count_summary = f"{path.leaf.a} of {root.a} rows in group A, {path.leaf.b} of {root.b} in group B"
        rules.append(
            {
                "id": f"tree_{group_id}_{rule_number}",
                "if": [_format_condition(condition) for condition in path.conditions],
                "then": _quote_name(group_hypotheses[group_id] or f"group_{group_id}"),
                "source": f"a decision tree: {count_summary}",
                "says": {lang: argument_builder.verbalize_path(lang, path.conditions) for lang in sorted(languages)},
            }
        )
    document = {"format": FORMAT_VERSION, **({"claims": claims} if claims else {}), "rules": rules}
    return yaml.safe_dump(document, sort_keys=False, allow_unicode=True, width=120)


def _format_condition(condition: TreeCondition) -> str:
    feature_name, value = _quote_name(condition.feature), condition.value
    if value is None:
        return f"{condition.test}({feature_name})"
    return f"{feature_name} {condition.test} {_quote_name(value) if isinstance(value, str) else f'{value:.15g}'}"


def _quote_name(name: str) -> str:
    if re.fullmatch(r"\w+", name) and name.lower() not in KEYWORDS:
        return name
    if '"' in name and "'" in name:
        raise OptionError(f"A rule cannot name {name}, which has both kinds of quotation mark.", cure="Rename it.")
    return f"'{name}'" if '"' in name else f'"{name}"'
