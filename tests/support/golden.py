"""Builds the snapshots in tests/golden. After an intended change, run `python tests/support/golden.py`."""

import json
import re
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import argxai
from argxai.api.app import create_app
from argxai.api.settings import ServiceSettings
from argxai.cli.app import ROOT_GROUP
from argxai.reports.formats import render_report

SNAPSHOT_DIRECTORY = Path(__file__).parents[1] / "golden"
PACK_IDS = ("auscultation", "dermatology", "ecg", "murmur", "tloc")
LANGUAGES = ("en", "de")


def dump_without_template_hash(explanation):
    return explanation.model_dump(mode="json", exclude={"wording": {"templates"}})


def extract_svg_text(svg):
    """Return the labels of a drawing. Its coordinates depend on the installed fonts."""
    parser = ElementTree.XMLParser(target=ElementTree.TreeBuilder(insert_comments=True))
    elements = ElementTree.fromstring(svg, parser).iter()
    return [
        element.text.strip()
        for element in elements
        if re.search(r"}(text|tspan|title|desc)$", str(element.tag)) and element.text
    ]


def collect_dialogue_texts(pack, case, lang):
    rival = pack.predict(case).hypotheses[1].id
    texts = {
        "why": pack.why(case, lang=lang).text,
        "why_not": pack.why(case, rival, lang=lang).text,
        "challenge": pack.challenge(case, [{"argument": "a:model", "text": "No."}], lang=lang).text,
        "positions": pack.positions(case, lang=lang).text,
    }
    if not case.recordings:
        finding_id = next(iter(case.findings))
        texts["what_if"] = pack.what_if(case, {finding_id: None}, lang=lang).text
        texts["doubt"] = pack.challenge(case, [{"finding": finding_id}], lang=lang).text
        texts["next"] = pack.next(case, lang=lang).text
        texts["sufficient"] = pack.sufficient(case, lang=lang).text
    return texts


def build_pack_snapshot(pack_id, lang):
    pack = argxai.load_pack(pack_id)
    description = pack.describe(lang)
    cases = {
        example.id: pack.read(example.id, {"age": 60} if example.files else None) for example in description.examples
    }
    first_case = next(iter(cases.values()))
    explanation = pack.explain(first_case, lang=lang)
    html = re.sub(
        r"<style.*?</style>|<svg.*?</svg>", "", render_report(explanation, "html", pack, first_case), flags=re.DOTALL
    )
    html_text = re.sub(r"<[^>]*>", " ", html).replace(explanation.wording.templates, "")
    return {
        "description": description.model_dump(mode="json", exclude={"card": {"metrics"}}),
        "explanation": dump_without_template_hash(explanation),
        "markdown": render_report(explanation, "markdown", pack, first_case)
        .replace(explanation.wording.templates, "")
        .splitlines(),
        "html_text": " ".join(html_text.split()),
        "argument_map": extract_svg_text(render_report(explanation, "svg", pack, first_case)),
        "figure": extract_svg_text(pack.figure(first_case, explanation)) if description.figure else None,
        "styles": {style: pack.explain(first_case, lang=lang, style=style).text for style in description.styles},
        "audiences": {
            f"{example_id}/{audience}": pack.explain(case, lang=lang, audience=audience).text
            for example_id, case in cases.items()
            for audience in ("expert", "trainee", "patient")
        },
        "dialogue": collect_dialogue_texts(pack, first_case, lang),
    }


def remove_prose(node):
    if isinstance(node, dict):
        return {
            key: remove_prose(value)
            for key, value in node.items()
            if not (key in ("description", "summary", "title") and isinstance(value, str))
        }
    return [remove_prose(value) for value in node] if isinstance(node, list) else node


def build_openapi_snapshot():
    return remove_prose(create_app(ServiceSettings(only=["tloc"])).openapi())


def describe_parameter(parameter):
    is_option = parameter.param_type_name == "option"
    return " ".join(
        [
            "/".join([*parameter.opts, *parameter.secondary_opts]) if is_option else "ARGUMENT",
            *(["flag"] if is_option and parameter.is_flag else []),
            *(["required"] if parameter.required else []),
            *(["repeated"] if parameter.multiple or parameter.nargs == -1 else []),
            *([f"default={parameter.default}"] if isinstance(parameter.default, str | float | int) else []),
        ]
    )


def collect_command_parameters(command, path):
    if not hasattr(command, "list_commands"):
        return {path: sorted(describe_parameter(parameter) for parameter in command.params)}
    return {
        command_path: parameters
        for name in sorted(command.list_commands(None))
        for command_path, parameters in collect_command_parameters(
            command.get_command(None, name), f"{path} {name}"
        ).items()
    }


def build_cli_snapshot():
    return collect_command_parameters(ROOT_GROUP, "argxai")


SNAPSHOT_BUILDERS = {
    **{f"{pack_id}.{lang}": partial(build_pack_snapshot, pack_id, lang) for pack_id in PACK_IDS for lang in LANGUAGES},
    "openapi": build_openapi_snapshot,
    "cli": build_cli_snapshot,
}

if __name__ == "__main__":
    for snapshot_name, build_snapshot in SNAPSHOT_BUILDERS.items():
        snapshot_json = json.dumps(build_snapshot(), indent=1, ensure_ascii=False)
        (SNAPSHOT_DIRECTORY / f"{snapshot_name}.json").write_text(snapshot_json + "\n", encoding="utf-8")
