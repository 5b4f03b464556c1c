import unicodedata
from pathlib import Path

import pytest

from argxai.packs.ids import derive_pack_id


@pytest.mark.parametrize(
    ("directory_name", "expected_id"),
    [
        ("Größe Ärzte", "Groesse-Aerzte"),
        (unicodedata.normalize("NFD", "Größe Ärzte"), "Groesse-Aerzte"),
        ("cœur émigré (2)", "coeur-emigre-2"),
        ("_my_pack.v2", "my_pack.v2"),
        ("心音", "pack"),
    ],
)
def test_derive_pack_id_transliterates_the_directory_name(directory_name, expected_id):
    assert derive_pack_id(Path(directory_name)) == expected_id
