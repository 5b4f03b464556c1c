"""Detect phrases that refer to an unknown hypothesis, finding or state."""

from collections.abc import Iterator

from argxai.schema.errors import suggest_name
from argxai.schema.phrases import Phrases
from argxai.schema.spec import PackSpec


def find_phrase_errors(spec: PackSpec, phrases: Phrases) -> Iterator[str]:
    """Yield an error message, with a suggestion, for each phrase key that `spec` does not define.

    Args:
        spec: The pack's specification, which defines its hypotheses and findings.
        phrases: The phrases of one language.
    """
    for name in sorted(phrases.hypotheses.keys() - set(spec.hypothesis_by_id)):
        yield f"there is no hypothesis '{name}'. {suggest_name(name, spec.hypothesis_by_id)}"
    for name, finding_phrases in phrases.findings.items():
        if name not in spec.finding_by_id:
            yield f"there is no finding '{name}'. {suggest_name(name, spec.finding_by_id)}"
            continue
        states = spec.finding_by_id[name].states
        for state in sorted(finding_phrases.states.keys() - set(states)):
            yield f"'{name}' has no state '{state}'. {suggest_name(state, states)}"
