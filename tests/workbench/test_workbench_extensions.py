"""A new language and a plug-in modality reach the workbench without a change to its JavaScript."""

import json
import re
import shutil
from pathlib import Path

import pytest
import yaml
from playwright.sync_api import expect

from support.browser import open_page
from support.server import run_server

ROOT = Path(__file__).parents[2]
STATIC_DIRECTORY = ROOT / "api" / "workbench" / "static"
FRENCH_MESSAGES = {
    "language_name": "Français",
    "percent": "{n} pour cent",
    "file_help": {"ecg": "Un en-tête WFDB et son signal."},
    "metadata_fields": {"rate": "Fréquence en Hz"},
    "workbench": {
        "language": "Langue",
        "pack": "Tâche",
        "example": "Exemple",
        "differential": "Diagnostic différentiel",
        "templates": "Modèles",
        "template_source": "Source",
        "starter_template": "Pensez à {{ top }}.",
    },
}
PLUGIN_ENTRY_POINTS = """
[argxai.inputs]
numbers = scaled_plugin:MODALITY
[argxai.models]
mean = scaled_plugin:load_model
"""
PLUGIN_SOURCE = """
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from argxai.protocols import Modality
from argxai.schema.case import Recording, SignalHints


@dataclass(frozen=True)
class NumberMetadata(SignalHints):
    gain: Annotated[float, Field(title="Amplifier gain")] = 1.0
    polarity: Literal["normal", "inverted"] | None = None
    is_halved: Annotated[bool, Field(description="Halve the values")] = False
    offsets: Annotated[tuple[float, ...], Field(alias="offset")] = ()


def read_recordings(uploads, metadata, spec):
    value = float(uploads[0].stream.read()) * metadata.gain / (1 + metadata.is_halved) + sum(metadata.offsets)
    return [Recording("value", np.float32([[1 - value if metadata.polarity == "inverted" else value]]), None)]


class MeanModel:
    explainers = ()

    def predict(self, cases):
        means = [float(case.recordings[0].samples.mean()) for case in cases]
        return np.array([[1 - mean, mean] for mean in means])


def load_model(pack_directory, spec):
    return MeanModel()


MODALITY = Modality(read_recordings=read_recordings, media_types={".num": "text/plain"}, metadata_type=NumberMetadata)
"""


@pytest.mark.parametrize("lang", ["en", "de"])
def test_catalogue_has_every_message_that_the_scripts_name(lang):
    source = "".join(path.read_text("utf-8") for path in STATIC_DIRECTORY.glob("*.js"))
    message_keys = set(re.findall(r'getMessage\("(\w+)"', source)) - {"percent"}
    catalogue = yaml.safe_load((ROOT / "templates" / lang / "messages.yaml").read_bytes())
    assert len(message_keys) > 50
    assert message_keys - set(catalogue["workbench"]) == set()


def test_french_template_directory_gives_french_workbench(browser, tmp_path):
    shutil.copytree(ROOT / "templates" / "en", tmp_path / "fr")
    (tmp_path / "fr" / "messages.yaml").write_text(json.dumps(FRENCH_MESSAGES))
    with (
        run_server("--only", "tloc", "--only", "ecg", "--templates", tmp_path) as server,
        open_page(browser, server.url) as page,
    ):
        page.get_by_label("Language").select_option(label="Français")
        page.get_by_label("Exemple").select_option("appendix")
        expect(page.locator("html")).to_have_attribute("lang", "fr")
        expect(page.get_by_role("region", name="Diagnostic différentiel")).to_contain_text(re.compile(r"\d pour cent"))
        expect(page.get_by_role("button", name="New case")).to_be_visible()  # an untranslated message is English

        page.get_by_role("link", name="Modèles").click()
        expect(page.locator("mark").first).to_contain_text("Pensez à syncope.")

        page.get_by_label("Tâche").select_option("ecg")
        expect(page.get_by_label("Fréquence en Hz")).to_be_visible()
        expect(page.locator(".upload")).to_contain_text("Un en-tête WFDB et son signal.")


def test_plugin_modality_gets_upload_form_with_its_metadata_fields(browser, tmp_path):
    files = {
        "scaled_plugin-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: scaled-plugin\nVersion: 1.0\n",
        "scaled_plugin-1.0.dist-info/entry_points.txt": PLUGIN_ENTRY_POINTS,
        "scaled_plugin.py": PLUGIN_SOURCE,
        "pack/pack.yaml": "{id: mean, input: numbers, model: {kind: mean}, hypotheses: [{id: low}, {id: high}]}",
        "case.num": "0.2",
    }
    for relative_path, content in files.items():
        (tmp_path / relative_path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / relative_path).write_text(content)
    with (
        run_server("--only", tmp_path / "pack", PYTHONPATH=str(tmp_path)) as server,
        open_page(browser, server.url) as page,
    ):
        expect(page.get_by_label("Files")).to_have_attribute("accept", ".num")
        expect(page.locator("label.finding")).to_contain_text(["Amplifier gain", "Polarity", "Halve", "Offset"])
        expect(page.locator("label.finding")).to_have_count(4)
        page.get_by_label("Files").set_input_files(tmp_path / "case.num")
        estimate = page.get_by_role("listitem").filter(has_text="High").locator(".estimate")
        expect(estimate).to_have_text("20%")
        expect(page.locator("audio")).to_have_count(0)

        page.get_by_label("Amplifier gain").fill("3")
        page.get_by_label("Amplifier gain").press("Enter")
        expect(estimate).to_have_text("60%")
        page.get_by_label("Halve the values").select_option(label="Yes")
        expect(estimate).to_have_text("30%")
        page.get_by_label("Offset").fill("0.02, 0.03")
        page.get_by_label("Offset").press("Enter")
        expect(estimate).to_have_text("35%")
        page.get_by_label("Polarity").select_option("inverted")
        expect(estimate).to_have_text("65%")
