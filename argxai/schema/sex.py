"""Recognize a finding that records the patient's sex, from its names and states."""

import re
from collections.abc import Iterable

from argxai.schema.input_terms import list_input_terms

_SEX_TERMS = frozenset({"sex", "gender", "sexe", "sexo", *list_input_terms("sex")})
_FEMALE_TERMS = frozenset({"female", "woman", "women", *list_input_terms("female")})
_MALE_TERMS = frozenset({"male", "man", "men", *list_input_terms("male")})
# Tokens that may accompany the terms above, as in `is_female` and `sex_at_birth`. Any other token changes the
# meaning, as in `sex_hormone_binding_globulin` and `male_pattern_baldness`.
_QUALIFIERS = frozenset(
    {"is", "patient", "pt", "biological", "assigned", "at", "birth", "administrative", "recorded", "legal"}
    | {"code", "coded", "cd", "cat", "category", "flag", "binary", "bin", "num", "encoded", "id", "f", "m", "w"}
)
_TOKEN_SEPARATOR = re.compile(r"[\W\d_]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def is_sex_finding(names: Iterable[str], states: Iterable[str]) -> bool:
    """Return whether a finding evidently records the patient's sex.

    Args:
        names: The finding's id and aliases, such as `sex`, `PatientGender` or `is_female`.
        states: Its states and their aliases. `female` and `male` together suffice, whatever the names are.
    """
    terms = _SEX_TERMS | _FEMALE_TERMS | _MALE_TERMS
    for name in names:
        tokens = {token.lower() for token in _TOKEN_SEPARATOR.split(name) if token} - _QUALIFIERS
        if tokens and tokens <= terms:
            return True
    state_names = {state.lower() for state in states}
    return bool(state_names & _FEMALE_TERMS and state_names & _MALE_TERMS)
