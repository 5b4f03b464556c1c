import json

import pytest

from argxai.schema.errors import OptionError
from argxai.schema.explanation import Explanation
from support.tables import invoke_table_command


@pytest.mark.parametrize("flags", [["--keep", "id", "age"], ["--keep", "id,age"], ["--keep", "id", "--keep", "age"]])
def test_kept_cells_are_copied_unchanged_into_all_lines(tmp_path, flags):
    table, output_path = tmp_path / "table.csv", tmp_path / "out.jsonl"
    table.write_text("ID;Sweating;Age\n007;yes;41,5\n1.234,50;maybe;\nＡ1;no\n", encoding="utf-8")
    result = invoke_table_command("batch", "tloc", table, *flags, "--out", output_path)
    lines = output_path.read_bytes().splitlines()
    assert [json.loads(line)["row_data"] for line in lines] == [
        {"ID": "007", "Age": "41,5"},
        {"ID": "1.234,50", "Age": ""},
        {"ID": "Ａ1", "Age": ""},
    ]
    assert Explanation.model_validate_json(lines[0]).findings == {"sweating": "present", "age": 41.5}
    assert result.exit_code == 3
    assert "match no finding" not in result.stderr


@pytest.mark.parametrize(("flags", "message"), [(["--keep", "ward"], "no column 'ward'"), (["id"], "Unexpected")])
def test_invalid_kept_column_is_rejected(tmp_path, flags, message):
    (tmp_path / "table.csv").write_text("id,sweating\n1,yes\n")
    with pytest.raises(OptionError, match=message):
        invoke_table_command("batch", "tloc", tmp_path / "table.csv", *flags, "--out", tmp_path / "out.jsonl")
