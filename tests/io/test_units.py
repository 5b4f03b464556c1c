import subprocess
import sys

import pytest

from argxai.io.findings import FindingsReader
from argxai.io.units import PRECOMPUTED_CONVERSIONS, convert_value
from argxai.schema.errors import CaseError
from argxai.schema.spec import PackSpec


def parse_value(text, unit, **finding_fields):
    finding = {"id": "value", "states": [], "unit": unit, **finding_fields}
    spec = PackSpec(id="lab", model={"kind": "tabular"}, hypotheses=[{"id": "a"}, {"id": "b"}], findings=[finding])
    return FindingsReader(spec).read_case({"value": text}).findings["value"]


@pytest.mark.parametrize(
    ("text", "unit", "molar_mass", "expected"),
    [
        ("85 umol/L", "mg/dL", 113.12, 85 / 88.4),  # creatinine
        ("85µmol/l", "mg/dl", 113.12, 85 / 88.4),
        ("180 MG/DL", "mmol/l", 180.16, 180 / 18.016),  # glucose
        ("1,5 mg/dl", "mg/L", None, 15),
        ("135 g/l", "g/dL", None, 13.5),
        ("100.4 °F", "°C", None, 38),
        ("32 F", "°C", None, 0),
        ("310.15 K", "Cel", None, 37),
        ("8 kPa", "mmHg", None, 60),
        ("18 months", "years", None, 1.5),
        ("2 Wochen", "days", None, 14),
        ("154 lbs", "kg", None, 69.85),
        ("70 in", "m", None, 1.778),
        ("150 x10^9/L", "/µl", None, 150_000),
        ("150000 /mm³", "10⁹/L", None, 150),
        ("7.5 10*3/uL", "10^9/l", None, 7.5),
        ("2.5 µIU/mL", "mU/l", None, 2.5),
        ("1 ukat/L", "U/L", None, 60),
        ("72 bpm", "beats/min", None, 72),
        ("0.45 L/L", "%", None, 45),
        ("3 points", "points", None, 3),
        ("1e-3 g", "mg", None, 1),
    ],
)
def test_value_is_converted_to_finding_unit(text, unit, molar_mass, expected):
    assert parse_value(text, unit, molar_mass=molar_mass) == pytest.approx(expected, rel=5e-4, abs=0)


@pytest.mark.parametrize(
    ("source_unit", "unit", "reason"),
    [
        ("umol/L", "mg/dL", "molar_mass"),
        ("kg", "mmHg", "different quantities"),
        ("mmol/mol", "%", "different quantities"),
        ("mEq/L", "mmol/L", "depends on the analyte"),
        ("mL/min", "mL/min/1.73 m²", "depends on the analyte"),
        ("ug{DDU}/mL", "ug{FEU}/mL", "depends on the analyte"),
        ("G/L", "mg/dL", "different quantities"),
        ("apples", "kg", "not a UCUM unit"),
        ("g/0", "g", "not a UCUM unit"),
        ("m999999999", "m", "not a UCUM unit"),
    ],
)
def test_inconvertible_unit_is_rejected_with_both_units(source_unit, unit, reason):
    with pytest.raises(CaseError, match=reason) as raised:
        parse_value(f"48 {source_unit}", unit)
    assert f"'{source_unit}'" in raised.value.message
    assert f"in {unit}" in raised.value.message


def test_unit_is_rejected_if_finding_declares_none():
    with pytest.raises(CaseError, match=r"85 umol/L.*declares no unit"):
        parse_value("85 umol/L", None)


def test_cuts_limits_and_bounds_apply_to_converted_value():
    fever = {"states": ["none", "high"], "cuts": [38], "limits": [30, 45]}
    assert [parse_value(text, "°C", **fever) for text in ("100.3 °F", "100.4 °F", ">102 °F")] == [
        "none",
        "high",
        "high",
    ]
    with pytest.raises(CaseError, match="at least 30"):
        parse_value("38 °F", "°C", **fever)
    with pytest.raises(CaseError, match="decimals or thousands"):
        parse_value("1,234 mg", "g")


@pytest.mark.parametrize(("source_unit", "target_unit"), list(PRECOMPUTED_CONVERSIONS))
def test_precomputed_conversion_equals_the_computed_one(source_unit, target_unit, monkeypatch):
    def convert_samples():
        return [convert_value(value, source_unit, target_unit, 180.16) for value in (0.0, 32.0, 98.6123456)]

    precomputed_values = convert_samples()
    monkeypatch.delitem(PRECOMPUTED_CONVERSIONS, (source_unit, target_unit))
    assert precomputed_values == convert_samples()


def test_equivalent_spelling_or_common_conversion_does_not_import_pint():
    script = (
        "import sys; from argxai.io.units import convert_value;"
        "assert convert_value(45, 'mg/dl', 'mmol/L', 180.16) == 2.498;"
        "assert convert_value(85, 'µmol/l', 'umol/L') == 85 and 'pint' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
