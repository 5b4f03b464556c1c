"""German text, and branches on its language code, belong in data files."""

import json
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
INPUT_TERMS = json.loads((ROOT / "knowledge/lexicons/input_terms.json").read_bytes())["de"]
ENGLISH_HOMOGRAPHS = {"alter", "fall", "mann", "mw", "modus", "proband"}
COMMON_WORDS = """aber auch aus bei bis das dass dem der des durch eine einem einen einer fehlen fehlt gruppe ist kann
keine kein klasse mindestens modell nach nicht oder ohne sich sind spalte und unter von weil wenn wird zeile zeilen zum
zur befund befunde regel"""
GERMAN_WORDS = {*COMMON_WORDS.split(), *(term for terms in INPUT_TERMS.values() for term in terms if term.isalpha())}
GERMAN_PATTERN = re.compile(
    r"[äöüß„]"
    rf"|\b({'|'.join(sorted(GERMAN_WORDS - ENGLISH_HOMOGRAPHS))})\b"
    r"""|(?<!"lang": )["'`]de["'`]|\bde: """,  # an example request may select German
    re.IGNORECASE,
)


def test_source_files_contain_no_german():
    paths = [
        path
        for directory in ("argxai", "api")
        for path in (ROOT / directory).rglob("*")
        if path.suffix in (".py", ".js", ".html")
    ]
    assert {path.suffix for path in paths} == {".py", ".js", ".html"}
    matches = [
        f"{path.relative_to(ROOT)}:{line_number}: {match[0]}"
        for path in paths
        for line_number, line in enumerate(path.read_text("utf-8").splitlines(), 1)
        if (match := GERMAN_PATTERN.search(line)) and not line.startswith("_TRANSLITERATIONS")  # letters, not words
    ]
    assert matches == []


@pytest.mark.parametrize(
    "line", ['"stützt"', '"Trifft nicht zu"', '{"yes", "ja"}', 'if lang == "de":', "  de: `x`,", '"Spalte"']
)
def test_pattern_detects_german(line):
    assert GERMAN_PATTERN.search(line)
