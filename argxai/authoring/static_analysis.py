"""Find errors in a template's source without rendering it, including in branches that no case reaches."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, get_args, get_origin, get_type_hints

import jinja2
from jinja2 import meta, nodes

from argxai.schema.errors import TemplateError, suggest_name
from argxai.verbalization.environment import locate_template_error
from argxai.verbalization.template_renderer import TemplateRenderer
from argxai.verbalization.template_repository import PROTECTED_PREFIXES
from argxai.verbalization.views import CommonVariables, StepVariables

_VARIABLE_TYPES = get_type_hints(CommonVariables) | get_type_hints(StepVariables)


def find_source_errors(path: Path, renderer: TemplateRenderer) -> Iterator[str]:
    """Yield a `path:line: message` for each syntax error and each unknown variable, filter or attribute.

    Args:
        path: A template in the repository's highest-priority directory.
        renderer: Renders the templates of one language.
    """
    environment, builtin_directory = renderer.environment, renderer.repository.directories[-1]
    name = path.relative_to(renderer.repository.directories[0] / renderer.lang).as_posix()
    try:
        tree = environment.parse(renderer.repository.get_source(path))
        used_variables = meta.find_undeclared_variables(tree)
    except TemplateError as error:
        yield str(error)
        return
    except jinja2.TemplateSyntaxError as error:
        _, line, message = locate_template_error(error)
        yield f"{path}:{line or 1}: {message}"
        return
    defined_variables = set(_VARIABLE_TYPES)
    if (
        "/" in name and (builtin_path := builtin_directory / "en" / name).is_file()
    ):  # non-step templates get the built-in version's variables
        defined_variables |= meta.find_undeclared_variables(environment.parse(builtin_path.read_text("utf-8")))
    if any(prefix in name for prefix in PROTECTED_PREFIXES) and path != builtin_directory / renderer.lang / name:
        defined_variables |= {"doubt"}
        if (builtin_directory / renderer.lang / name).is_file():
            yield f"{path}:1: this has no effect, since the shipped wording of alerts and doubt cannot be replaced"
    for variable in tree.find_all(nodes.Name):
        if variable.name in used_variables - defined_variables and variable.ctx == "load":
            yield (
                f"{path}:{variable.lineno}: '{variable.name}' is undefined. "
                f"{suggest_name(variable.name, sorted(defined_variables))}"
            )
    for filter_node in tree.find_all(nodes.Filter):
        if filter_node.name not in environment.filters:
            suggestion = suggest_name(filter_node.name, environment.filters)
            yield f"{path}:{filter_node.lineno}: there is no filter '{filter_node.name}'. {suggestion}"
    assigned_variables = {
        name_node.name
        for node in tree.find_all(nodes.Assign)
        for name_node in node.find_all(nodes.Name)
        if name_node.ctx == "store"
    }
    types = {
        variable: hint for variable, hint in _VARIABLE_TYPES.items() if variable in used_variables - assigned_variables
    }
    yield from (f"{path}:{line}: {error_message}" for line, error_message in _find_unknown_attributes(tree, types))


def _find_unknown_attributes(node: nodes.Node, types: dict[str, Any]) -> Iterator[tuple[int, str]]:
    if isinstance(node, nodes.For):
        yield from _find_unknown_attributes(node.iter, types)
        element_type = _get_element_type(_infer_type(node.iter, types)) if isinstance(node.target, nodes.Name) else None
        targets = [node.target] if isinstance(node.target, nodes.Name) else node.target.find_all(nodes.Name)
        types = types | {target.name: element_type for target in targets}
    elif isinstance(node, nodes.Getattr) and is_dataclass(view := _infer_type(node.node, types)):
        field_names = [view_field.name for view_field in fields(view)]
        if node.attr not in (*field_names, "form"):
            owner = f"'{node.node.name}'" if isinstance(node.node, nodes.Name) else "this"
            yield node.lineno, f"{owner} has no '{node.attr}'. {suggest_name(node.attr, field_names)}"
    for child in node.iter_child_nodes(exclude=["iter"]):
        yield from _find_unknown_attributes(child, types)


def _infer_type(node: nodes.Node, types: dict[str, Any]) -> Any:
    """Return the type of a variable, attribute, element or slice, or None if it cannot be inferred."""
    hint = None
    if isinstance(node, nodes.Name):
        hint = types.get(node.name)
    elif isinstance(node, nodes.Getattr) and is_dataclass(view := _infer_type(node.node, types)):
        hint = get_type_hints(view).get(node.attr)
    elif isinstance(node, nodes.Getitem):
        container_type = _infer_type(node.node, types)
        hint = container_type if isinstance(node.arg, nodes.Slice) else _get_element_type(container_type)
    return get_args(hint)[0] if type(None) in get_args(hint) else hint


def _get_element_type(hint: Any) -> Any:
    return get_args(hint)[0] if get_origin(hint) is list else None
