"""Convert measurements between units by UCUM. The libraries are imported only for an uncommon conversion."""

import math
import re
from decimal import Decimal
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from argxai.schema.input_terms import list_input_terms

_MAX_UNIT_LENGTH = 40
_MIN_SIGNIFICANT_DIGITS = 4
_CASE_INSENSITIVE_CODES = "kg mg ug ng pg mol mmol umol nmol pmol eq meq L dL mL uL fL mm3 cm kPa mU uU Cel"
_SPELLINGS_BY_CODE = {
    "a": ("year", "years", "yr", "yrs", "y", *list_input_terms("years")),
    "mo": ("month", "months", *list_input_terms("months")),
    "wk": ("week", "weeks", *list_input_terms("weeks")),
    "d": ("day", "days", *list_input_terms("days")),
    "h": ("hour", "hours", "hr", "hrs"),
    "min": ("minute", "minutes"),
    "s": ("second", "seconds", "sec"),
    "/min": ("bpm",),
    "{beats}": ("beats",),
    "{breaths}": ("breaths",),
    "{cells}": ("cells",),
    "{1.73_m2}": ("1.73m2", "1,73m2"),
    "Cel": ("°c", "℃", "degc", "celsius"),
    "[degF]": ("°f", "℉", "degf", "fahrenheit"),
    "mm[Hg]": ("mmhg",),
    "cm[H2O]": ("cmh2o",),
    "[lb_av]": ("lb", "lbs"),
    "[in_i]": ("in", "inch", "inches"),
    "[ft_i]": ("ft", "feet"),
    "ug": ("mcg",),
    # Laboratories use U and IU interchangeably for the same analyte.
    "U": ("iu", "[iu]"),
    "mU": ("miu", "m[iu]"),
    "uU": ("uiu", "u[iu]"),
}
_CODE_BY_SPELLING = {code.casefold(): code for code in _CASE_INSENSITIVE_CODES.split()} | {
    spelling: code for code, spellings in _SPELLINGS_BY_CODE.items() for spelling in spellings
}
# In UCUM "C" is the coulomb and "F" the farad, and "G" before a volume is the gauss, not 10^9.
_CODE_BY_EXACT_SPELLING = {"C": "Cel", "F": "[degF]", "mM": "mmol/L", "uM": "umol/L", "nM": "nmol/L"}
_CHARACTER_REPLACEMENTS = str.maketrans("µμº⁰¹²³⁴⁵⁶⁷⁸⁹", "uu°0123456789", " \u00a0\u202f")
_POWER_OF_TEN_PATTERN = re.compile(r"^[x×*]?\s*10(?:[*^eE]|(?=[⁰¹²³⁴⁵⁶⁷⁸⁹]))")
_LARGE_EXPONENT_PATTERN = re.compile(r"[A-Za-z*^\]][+-]?\d{3}")
# UCUM equates units that differ in these parts, but the factor depends on the analyte or the patient: the valence for
# equivalents, the body surface area, and the assay for arbitrary units.
_QUALIFIER_PATTERN = re.compile(r"eq|osm|1\.73|FEU|DDU|\[[^\]]*(?:U|PF)\]")
# Loading the libraries takes a second, so their results for the usual units of a health record are precomputed, and a
# test recomputes each. By (source, target): the scale at a molar mass of 1, the exponent of that mass, and the offset.
PRECOMPUTED_CONVERSIONS = {
    ("mg/dL", "mmol/L"): (10.0, -1, 0.0),
    ("mg/dL", "umol/L"): (1e4, -1, 0.0),
    ("mmol/L", "mg/dL"): (0.1, 1, 0.0),
    ("umol/L", "mg/dL"): (1e-4, 1, 0.0),
    ("g/dL", "g/L"): (10.0, 0, 0.0),
    ("g/L", "g/dL"): (0.1, 0, 0.0),
    ("ng/L", "ng/mL"): (1e-3, 0, 0.0),
    ("ng/mL", "ng/L"): (1e3, 0, 0.0),
    ("pg/mL", "ng/L"): (1.0, 0, 0.0),
    ("[degF]", "Cel"): (5 / 9, 0, -160 / 9),
    ("s", "ms"): (1e3, 0, 0.0),
    ("{beats}/min", "/min"): (1.0, 0, 0.0),
    ("{Beats}/min", "/min"): (1.0, 0, 0.0),
    ("{breaths}/min", "/min"): (1.0, 0, 0.0),
    ("1/min", "/min"): (1.0, 0, 0.0),
}


class UnitConversionError(ValueError):
    """A value cannot be converted between two units. The message gives the reason."""


def normalize_unit(unit: str) -> str:
    """Return the UCUM code for a common spelling of a unit, such as `umol/L` for "µmol/l".

    Args:
        unit: A unit as typed. Parts that are not a known spelling are kept.
    """
    parts = _POWER_OF_TEN_PATTERN.sub("10*", unit.strip()).translate(_CHARACTER_REPLACEMENTS).split("/")
    return "/".join(_CODE_BY_EXACT_SPELLING.get(part) or _CODE_BY_SPELLING.get(part.casefold(), part) for part in parts)


def convert_value(value: float, source_unit: str, target_unit: str, molar_mass: float | None = None) -> float:
    """Return `value` in `target_unit`, with one more significant digit than it had, and at least four.

    Args:
        value: A finite number in `source_unit`.
        source_unit: A UCUM code or a common spelling.
        target_unit: A UCUM code or a common spelling.
        molar_mass: The analyte's molar mass in g/mol, which converts between mass and amount of substance.

    Raises:
        UnitConversionError: If a unit is unknown, or the units measure different quantities.
    """
    source_code, target_code = normalize_unit(source_unit), normalize_unit(target_unit)
    if source_code == target_code:
        return value
    precomputed = PRECOMPUTED_CONVERSIONS.get((source_code, target_code))
    if precomputed and (molar_mass or not precomputed[1]):
        scale, offset = precomputed[0] * (molar_mass or 1.0) ** precomputed[1], precomputed[2]
    else:
        scale, offset = _compute_conversion(source_code, target_code, molar_mass)
    digit_count = max(len(Decimal(repr(value)).normalize().as_tuple().digits) + 1, _MIN_SIGNIFICANT_DIGITS)
    converted_value = value * scale + offset
    return float(f"{round(converted_value, 9) if offset else converted_value:.{digit_count}g}")


def is_known_unit(unit: str) -> bool:
    """Return whether `unit` is a UCUM code or a common spelling of one.

    Args:
        unit: A unit as typed.
    """
    code = normalize_unit(unit)
    if any(code in pair for pair in PRECOMPUTED_CONVERSIONS):
        return True
    try:
        _parse_unit(code)
    except UnitConversionError:
        return False
    return True


@lru_cache(maxsize=1024)
def _compute_conversion(source_code: str, target_code: str, molar_mass: float | None) -> tuple[float, float]:
    """Return the (scale, offset) of the affine map from the source unit to the target unit.

    Raises:
        UnitConversionError: If there is no such map.
    """
    source, target = _parse_unit(source_code), _parse_unit(target_code)
    registry = _load_ucum()[0]
    incompatible_error = UnitConversionError("they measure different quantities")
    if set(_QUALIFIER_PATTERN.findall(source_code)) != set(_QUALIFIER_PATTERN.findall(target_code)):
        raise UnitConversionError("the factor depends on the analyte, the assay or the patient")
    if source.dimensionality != target.dimensionality:
        gram_per_mole = registry.Quantity(molar_mass or 1.0, "g/mol")
        dimension_ratio = target.dimensionality / source.dimensionality
        factors = [factor for factor in (gram_per_mole, 1 / gram_per_mole) if factor.dimensionality == dimension_ratio]
        if not factors:
            raise incompatible_error
        if molar_mass is None:
            raise UnitConversionError("converting between mass and amount of substance needs the finding's molar_mass")
        source = source * factors[0]
    elif not source.dimensionality and ("mol" in source_code) != ("mol" in target_code):
        raise incompatible_error  # HbA1c of 48 mmol/mol is 6.5%, not 4.8%
    try:
        offset, unit_value, double_value = (
            float(registry.Quantity(number * source.magnitude, source.units).m_as(target.units) / target.magnitude)
            for number in (0.0, 1.0, 2.0)
        )
    except ArithmeticError, TypeError, ValueError:
        raise incompatible_error from None
    if not math.isclose(double_value - unit_value, unit_value - offset):  # a logarithmic unit
        raise incompatible_error
    return unit_value - offset, offset


@lru_cache(maxsize=1024)
def _parse_unit(code: str) -> Any:
    """Return the pint quantity that a UCUM code denotes.

    Raises:
        UnitConversionError: If `code` is not a valid unit.
    """
    from lark import LarkError

    error = UnitConversionError(f"'{code[:_MAX_UNIT_LENGTH]}' is not a UCUM unit")
    if len(code) > _MAX_UNIT_LENGTH or _LARGE_EXPONENT_PATTERN.search(code):
        raise error
    registry, parser, transformer = _load_ucum()
    try:
        quantity = registry.Quantity(transformer.transform(parser.parse(code)))
        is_valid = 0 < float(quantity.magnitude) < math.inf
    except LarkError, ArithmeticError, TypeError, ValueError, AttributeError:
        raise error from None
    if not is_valid:
        raise error
    return quantity


@cache
def _load_ucum() -> tuple[Any, Any, Any]:
    """Return a pint registry, the UCUM parser and its transformer. The user's application registry is not modified."""
    import pint
    import ucumvert
    from ucumvert.ucum_pint import MAPPINGS_UCUM_TO_PINT

    registry: Any = pint.UnitRegistry()
    definitions = (files("ucumvert") / "pint_ucum_defs.txt").read_text("utf-8")
    # pint 0.26 rejects this alias of ucumvert 0.3.2, which is not a UCUM code.
    registry.load_definitions(definitions.replace(" = i.U.", "").splitlines())

    def parse_atom(atom: str) -> Any:  # ucumvert expects pint to ignore square brackets, and pint 0.26 does not
        return registry(MAPPINGS_UCUM_TO_PINT.get(atom, atom).replace("[", "").replace("]", ""))

    return registry, ucumvert.get_ucum_parser(), ucumvert.UcumToPintTransformer(parse_atom)
