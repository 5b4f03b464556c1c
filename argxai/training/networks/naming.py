"""Resolve user-entered names, and derive default phrases and immutability from the names in a file."""

import re
from collections.abc import Iterable, Mapping, Sequence

from argxai.io.findings import FALSE_TOKENS, TRUE_TOKENS
from argxai.io.messages import list_builtin_languages, load_builtin_messages
from argxai.io.names import NormalizedNameIndex, normalize_name
from argxai.schema.errors import OptionError, suggest_name
from argxai.schema.input_terms import join_input_terms, list_input_terms
from argxai.schema.phrases import FindingPhrases, HypothesisPhrases, Phrases, StatePhrases
from argxai.schema.spec import Finding, PackSpec
from argxai.training.networks.discretization import translate_range_name
from argxai.verbalization.template_repository import load_builtin_locale

_IMMUTABLE_KEYWORDS = {"age", "sex", "gender", "male", "female", "ethnicity", "race", "history"}
_IMMUTABLE_KEYWORDS.update(list_input_terms("immutable_findings"))
_GRADES = {"low", "normal", "high", "mild", "moderate", "severe", "positive", "negative"}
# If the target's name matches, each state names a diagnosis. Otherwise a state may only qualify the target.
_GENERIC_TARGET_PATTERN = re.compile(
    r".*(diagnos[ie]s?|\bdx|\bclass(ification)?|\blabel|\btarget)\b.*|(final |main )?"
    r"(disease|disorder|condition|fault|outcome|category|group|cause|type|y|column \d+"
    f"|{join_input_terms('generic_targets')})"
)
_WORD_BOUNDARY_PATTERN = re.compile(
    r"(?<=[a-z]{2})(?=[A-Z])|(?<=[a-z0-9])(?=[A-Z][a-z]{2})|(?<=In|Of|On|To)(?=[A-Z])|_"
)
_JOINED_NUMBERS_PATTERN = re.compile(r"\d_\d")  # a range or a decimal, whose underscore must not become a space
_NUMBERED_STATE_PATTERN = re.compile(r"(state|class|s|c)_?\d+", re.IGNORECASE)


def to_display_name(name: str, lang: str = "en") -> str:
    """Return an identifier as spaced text, such as `chest xray` for `ChestXray`.

    `LVFAILURE`, `HbA1c` and the proper noun in `history of Crohn` retain their capitals.

    Args:
        name: A variable or column name.
        lang: A built-in language's code. One that capitalizes nouns retains all capitals.
    """
    tokens = _split_identifier(name).split()
    # Non-initial words stay capitalized in a name that also contains lowercase words.
    is_prose = any(token.islower() for token in re.split(r"[\s_]", name))
    lowercase_count = 0 if load_builtin_locale(lang).capitalizes_nouns else 1 if is_prose else len(tokens)
    return (
        " ".join(
            token.lower() if index < lowercase_count and _is_capitalized_word(token) else token
            for index, token in enumerate(tokens)
        )
        or name
    )


def _split_identifier(name: str) -> str:
    return (
        name
        if _JOINED_NUMBERS_PATTERN.search(name)
        else " ".join(_WORD_BOUNDARY_PATTERN.sub(" ", name).split()) or name
    )


def _is_capitalized_word(token: str) -> bool:
    return token.isalpha() and len(token) > 1 and token.istitle()


def is_immutable_finding(name: str) -> bool:
    """Return whether a name contains a keyword such as age, sex or history, which counterfactuals must not change.

    Args:
        name: A variable or column name.
    """
    return not _IMMUTABLE_KEYWORDS.isdisjoint(re.findall(r"[a-z]+", _WORD_BOUNDARY_PATTERN.sub(" ", name).lower()))


def resolve_name(raw_name: str, names: Iterable[str], entity_description: str, field: str) -> str:
    """Return the entry of `names` that matches `raw_name`, regardless of case and spacing.

    Args:
        raw_name: The name as entered.
        names: The valid names.
        entity_description: The noun for the error message, such as "column".
        field: The option that the error refers to.

    Raises:
        OptionError: If there is no unambiguous match.
    """
    candidate_names = list(names)
    if (matched_name := NormalizedNameIndex((name, name) for name in candidate_names).get(raw_name.strip())) is None:
        raise OptionError(
            f"There is no {entity_description} '{raw_name}'.", field=field, cure=suggest_name(raw_name, candidate_names)
        )
    return matched_name


def parse_target(target_spec: str, names: Sequence[str], entity_description: str) -> tuple[str, str | None]:
    """Return the target's name, and its positive state or None.

    Args:
        target_spec: `NAME`, or `NAME=STATE` where `STATE` means that the disease is present.
        names: The valid column or variable names.
        entity_description: The noun for the error message, such as "column".

    Raises:
        OptionError: If the name is not in `names`.
    """
    name, _, state = target_spec.partition("=") if target_spec not in names else (target_spec, "", "")
    return resolve_name(name, names, entity_description, "target"), state or None


def resolve_positive_state(variable_name: str, states: Sequence[str], requested_state: str | None) -> str:
    """Return the state of a binary disease variable that means present.

    Args:
        variable_name: Identifies the variable in error messages.
        states: The variable's states.
        requested_state: The user-specified state, or None to infer it.

    Raises:
        OptionError: If the variable is not binary, or the state is unknown or cannot be inferred.
    """
    if len(states) != 2:
        hint = "With several targets, each must be binary. For a multiclass diagnosis, pass a single target."
        raise OptionError(f"Target '{variable_name}' must have 2 states, got {len(states)}.", field="target", cure=hint)
    if requested_state is not None:
        return resolve_name(requested_state, states, f"state of '{variable_name}' named", "target")
    if (state := _infer_positive_state(states)) is None:
        hint = f"Specify the positive state, as in --target '{variable_name}={states[0]}'."
        raise OptionError(f"Cannot infer the positive state of '{variable_name}': {' or '.join(states)}.", cure=hint)
    return state


def _infer_positive_state(states: Sequence[str]) -> str | None:
    if len(states) != 2:
        return None
    if all(normalize_name(state).isdigit() for state in states) and {normalize_name(state) for state in states} != {
        "0",
        "1",
    }:
        return None  # either 1 or 2 can denote the positive state
    positive_states = [state for state in states if normalize_name(state) in TRUE_TOKENS | {"positive"}]
    non_negative_states = [state for state in states if normalize_name(state) not in FALSE_TOKENS | {"negative"}]
    return next((candidates[0] for candidates in (positive_states, non_negative_states) if len(candidates) == 1), None)


def build_default_phrases(spec: PackSpec, target: str | None, captions: Mapping[str, str]) -> dict[str, Phrases]:
    """Return editable default phrases for every hypothesis and finding, by language code.

    Args:
        spec: Supplies the hypotheses and findings.
        target: The target variable's name, or None for a multi-label pack.
        captions: Display names by variable name, which take precedence over the names themselves.
    """
    has_user_names = any(hypothesis_spec.aliases for hypothesis_spec in spec.hypotheses)

    def get_caption(name: str, lang: str) -> str:
        return to_display_name(captions.get(name, name), lang)

    def build_hypothesis_phrases(state: str, lang: str) -> HypothesisPhrases:
        if target is None:
            return HypothesisPhrases(name=get_caption(state, lang))
        disease, normalized_state = get_caption(target, lang), normalize_name(state)
        messages = load_builtin_messages(lang)
        may_be_boolean = {
            normalize_name(hypothesis_id) for hypothesis_id in spec.hypothesis_ids
        } <= TRUE_TOKENS | FALSE_TOKENS or len(normalized_state) > 1
        if may_be_boolean and normalized_state in {*FALSE_TOKENS, "none"}:
            # "no flu remains possible" would say the opposite
            return HypothesisPhrases(
                name=messages.format("names.absence", disease=disease),
                subject=messages.format("names.absence_subject", disease=disease),
            )
        if may_be_boolean and normalized_state in TRUE_TOKENS:
            return HypothesisPhrases(name=disease)
        if normalized_state in _GRADES:
            return HypothesisPhrases(name=messages.format("names.graded", grade=normalized_state, disease=disease))
        if state[:1].isdigit() or len(state) == 1:
            return HypothesisPhrases(name=f"{disease} {state}")
        is_generic = _GENERIC_TARGET_PATTERN.fullmatch(disease.lower()) and not _NUMBERED_STATE_PATTERN.fullmatch(state)
        is_standalone = is_generic or has_user_names or normalize_name(disease) in normalized_state
        return HypothesisPhrases(
            name=_split_identifier(state) if is_standalone else f"{disease} ({_split_identifier(state)})"
        )

    def build_finding_phrases(finding: Finding, lang: str) -> FindingPhrases:
        if finding.cuts and lang != "en":
            labels = {state: translate_range_name(state, lang) for state in finding.states}
        else:
            labels = {state: state for state in finding.states if _JOINED_NUMBERS_PATTERN.search(state)}
        states = {state: StatePhrases(label=label) for state, label in labels.items()}
        return FindingPhrases(name=get_caption(finding.id, lang), states=states)

    phrases_by_language = {
        lang: Phrases(
            title=spec.id,
            hypotheses={state: build_hypothesis_phrases(state, lang) for state in spec.hypothesis_ids},
            findings={finding_spec.id: build_finding_phrases(finding_spec, lang) for finding_spec in spec.findings},
        )
        for lang in list_builtin_languages()
    }
    # A language without a file falls back to the English names, including the user's edits.
    return {
        lang: phrases
        for lang, phrases in phrases_by_language.items()
        if lang == "en" or phrases != phrases_by_language["en"]
    }
