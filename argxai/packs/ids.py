"""Derive a pack id from a directory name."""

import re
import unicodedata
from pathlib import Path

# The German spellings without umlauts, and the letters that NFKD does not decompose.
_TRANSLITERATIONS = dict(zip("äöüßæœøđðłþı", "ae oe ue ss ae oe o d d l th i".split(), strict=True))  # noqa: SIM905


def derive_pack_id(pack_directory: Path) -> str:
    """Return the directory's name transliterated to a valid id, or `pack` if it has no Latin letter or digit.

    Args:
        pack_directory: The pack's directory, which need not exist.
    """
    name = "".join(map(_transliterate_character, unicodedata.normalize("NFC", pack_directory.resolve().name)))
    return re.sub(r"[^A-Za-z0-9_.-]+", "-", name).strip("_.-") or "pack"


def _transliterate_character(character: str) -> str:
    if replacement := _TRANSLITERATIONS.get(character.lower()):
        return replacement.capitalize() if character.isupper() else replacement
    return "".join(part for part in unicodedata.normalize("NFKD", character) if not unicodedata.combining(part))
