"""Classify a mention as affirmed, negated or uncertain from cue phrases and their scope (NegEx, ConText)."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Literal, NamedTuple

from argxai.io.documents import read_document
from argxai.schema.base import Schema
from argxai.training.hsdreport.lexicon import get_lexicon_path

AssertionStatus = Literal["present", "absent", "uncertain"]

_MAX_BACKWARD_SCOPE_WORDS = 5  # words between a mention and a cue that follows it
_ANSWER_END_PATTERN = r"(?=\s*(?:[.,;]|$))"  # matches "VSD: no.", but not "Septum: no VSD"


class _DirectionalCues(Schema):
    before: tuple[str, ...]
    after: tuple[str, ...]


class _CueLexicon(Schema):
    denies: _DirectionalCues
    hedges: _DirectionalCues
    stops: tuple[str, ...]
    grades: tuple[str, ...]
    ignored: tuple[str, ...]


class _CueMatch(NamedTuple):
    start: int
    end: int
    role: str


def build_phrase_pattern(phrase: str) -> str:
    """Return a regular expression that matches a phrase at word boundaries, with any spaces or hyphens between words.

    Args:
        phrase: Non-empty literal text.
    """
    body = r"[\s-]+".join(map(re.escape, phrase.split())) if phrase[0].isalnum() else re.escape(phrase)
    return (r"(?<!\w)" if phrase[0].isalnum() else "") + body + (r"(?!\w)" if phrase[-1].isalnum() else "")


@cache
def _compile_cue_patterns() -> list[tuple[re.Pattern[str], str]]:
    cues = read_document(get_lexicon_path("cues"), _CueLexicon)

    def build_alternation(phrases: Iterable[str]) -> str:
        sorted_phrases = sorted(phrases, key=len, reverse=True)
        return "|".join(
            build_phrase_pattern(phrase) + _ANSWER_END_PATTERN * phrase.endswith(" no") for phrase in sorted_phrases
        )

    patterns_by_role = {
        "absent before": build_alternation(cues.denies.before),
        "absent after": build_alternation(cues.denies.after),
        "uncertain before": build_alternation(cues.hedges.before) + r"|\?(?=\w)",
        "uncertain after": build_alternation(cues.hedges.after),
        "stop": build_alternation(cues.stops)
        + rf"|(?:,|\band|\bwith)(?=\s+(?:an?\s+)?(?:{build_alternation(cues.grades)}))",
        "ignored": build_alternation(cues.ignored),
    }
    return [(re.compile(pattern, re.IGNORECASE), role) for role, pattern in patterns_by_role.items()]


def _find_cues(sentence: str) -> list[_CueMatch]:
    cue_matches = [
        _CueMatch(*match.span(), role)
        for pattern, role in _compile_cue_patterns()
        for match in pattern.finditer(sentence)
    ]
    cues: list[_CueMatch] = []
    for cue in sorted(cue_matches, key=lambda cue: (cue.start, -cue.end)):
        if not cues or cue.start >= cues[-1].end:
            cues.append(cue)
    return cues


def classify_mention(sentence: str, start: int, end: int) -> AssertionStatus | None:
    """Determine the assertion status of the mention at `sentence[start:end]`.

    Args:
        sentence: The sentence that contains the mention.
        start: The index of the mention's first character.
        end: The index after its last character.

    Returns:
        "present", "absent" or "uncertain"; or None if the mention is part of an ignored phrase such as "such AS".
    """
    if re.search(r"\bnon[\s-]$", sentence[:start], re.IGNORECASE):
        return "absent"
    cues = _find_cues(sentence)
    if any(cue.role == "ignored" and cue.start <= start and end <= cue.end for cue in cues):
        return None
    cues = [cue for cue in cues if cue.role != "ignored"]
    next_cue = next((cue for cue in cues if cue.start >= end), None)
    previous_cue = next((cue for cue in reversed(cues) if cue.end <= start), None)
    roles = []
    if next_cue and next_cue.role.endswith("after") and _is_in_backward_scope(sentence[end : next_cue.start]):
        roles.append(next_cue.role)
    if previous_cue and previous_cue.role.endswith("before"):
        # "No suspicion of" and "no possible" are negations.
        roles += [cue.role for cue in cues if cue.role == "absent before" and 0 <= previous_cue.start - cue.end <= 1]
        roles.append(previous_cue.role)
    if not roles:
        return "present"
    return "absent" if roles[0].startswith("absent") else "uncertain"


def _is_in_backward_scope(intervening_text: str) -> bool:
    """Return whether a cue's scope extends backwards over `intervening_text`.

    It extends over a list ("ASD, VSD and PDA are absent"), but not into another clause ("ASD, shunt absent").
    """
    is_list = "," not in intervening_text or re.search(r"\b(and|or)\b", intervening_text, re.IGNORECASE)
    return (
        bool(is_list)
        and len(intervening_text.split()) <= _MAX_BACKWARD_SCOPE_WORDS
        and not re.search(r"\bwith\b", intervening_text, re.IGNORECASE)
    )
