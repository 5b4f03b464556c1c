"""Message catalogues: fallback, formatting, scaffolding and `templates check`."""

import shutil
import subprocess
import sys

import pytest
import yaml

import argxai
from argxai.authoring.message_validation import check_messages
from argxai.authoring.scaffold import create_template_scaffold
from argxai.authoring.validation import check_templates
from argxai.io.messages import list_builtin_languages, load_builtin_messages, localize_message


def load_pack_with_catalogue(template_directory, source, lang="fr"):
    (template_directory / lang).mkdir()
    (template_directory / lang / "words.yaml").write_text("{}")
    (template_directory / lang / "messages.yaml").write_text(source, "utf-8")
    return argxai.load_pack("tloc", templates=template_directory)


def test_builtin_catalogues_are_complete_and_valid(tloc):
    assert list_builtin_languages() == ["en", "de"]
    assert check_messages(tloc) == ([], {})
    english_texts, german_texts = (load_builtin_messages(lang).texts for lang in ("en", "de"))
    pack_keys = [key for key in english_texts if key.startswith(("names.", "card.", "authoring."))]
    assert pack_keys
    assert [key for key in pack_keys if english_texts[key] == german_texts[key]] == []


def test_missing_and_blank_messages_fall_back_to_english(tmp_path):
    messages = load_pack_with_catalogue(tmp_path, "map: {title: Carte, in: '', out: }").load_messages("fr-CA")
    assert [messages.format(f"map.{key}") for key in ("title", "in", "out", "attack")] == [
        "Carte",
        "stands",
        "defeated",
        "attacks",
    ]
    assert messages.format("language_name") == "fr"


def test_formatting_accesses_no_attributes(tmp_path):
    pack = load_pack_with_catalogue(tmp_path, "ecg: {with: '{name} {name.__class__} {name[0]} {name!r} {} {'}")
    text = pack.load_messages("fr").format("ecg.with", name="{name}")
    assert text == "{name} {name.__class__} {name[0]} {name!r} {} {"
    assert pack.load_messages("fr").format("ecg.with", name="MI").startswith("MI {name.__class__}")


def test_unknown_key_raises_template_error(tloc):
    with pytest.raises(argxai.TemplateError, match=r"has the key 'map\.titel'"):
        tloc.load_messages().format("map.titel")


def test_generated_text_has_every_builtin_language():
    texts = localize_message("card.learned", row_count=1234)
    assert texts["en"].startswith("Learned from 1,234 rows")
    assert texts["de"].startswith("Aus 1.234 Zeilen")


@pytest.mark.parametrize(
    ("source", "expected_error"),
    [
        ("map:\n  in: tient\n  titel: Carte", "messages.yaml:3: there is no message 'map.titel'. Did you mean"),
        ("mpa:\n  title: Carte", "messages.yaml:2: there is no message 'mpa.title'"),
        ("\ncds: {dated: 'du {jour}'}", "messages.yaml:2: the placeholders of message 'cds.dated' must be {date}, got"),
        ("cds: {dated: du jour}", "must be {date}, got none"),
        ("map: {title: [a]}", "Message 'map.title' must be a string, got list"),
        ("- a", "The file must be a mapping"),
        ("map: {title: 'a", "is not valid JSON or YAML"),
    ],
)
def test_check_reports_invalid_message(tmp_path, source, expected_error):
    [error] = check_templates(load_pack_with_catalogue(tmp_path, source), {}).errors
    assert expected_error in error


def test_check_lists_missing_messages_without_error(tmp_path):
    report = check_templates(load_pack_with_catalogue(tmp_path, "map: {title: Carte}"), {})
    [note] = (note for note in report.missing_phrases["fr"] if note.startswith("messages"))
    assert not report.errors
    assert "map.attack" in note
    assert "map.title" not in note


def test_scaffold_copies_messages_that_the_pack_defines(tloc, tmp_path):
    pack_directory = shutil.copytree(tloc.directory, tmp_path / "pack")
    (pack_directory / "templates/en").mkdir(parents=True, exist_ok=True)
    (pack_directory / "templates/en/messages.yaml").write_text("gait: {axis: Stride}")
    create_template_scaffold(tmp_path / "wording", argxai.load_pack(pack_directory), "fr")
    catalogue = yaml.safe_load((tmp_path / "wording/fr/messages.yaml").read_bytes())
    assert (catalogue["gait"], catalogue["map"]["title"]) == ({"axis": "Stride"}, "Argument map")
    errors, notes = check_messages(argxai.load_pack(pack_directory, templates=tmp_path / "wording"))
    assert errors == []
    assert "still as in English" in notes["fr"][0]


def test_text_explanation_parses_no_catalogue():
    program = (
        "import argxai; from argxai.io.messages import parse_catalogue;"
        "argxai.load_pack('tloc').explain('seizure'); print(parse_catalogue.cache_info().misses)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "0"
