"""Build and classify the ids of arguments (`a:`), statements (`s:`) and evidence items (`e:`).

No other module formats or parses these ids. They derive from content, so they are stable across challenges, and they
are public: callers store them and name them in challenges.
"""

from argxai.schema.links import LINK_SEPARATOR

type SignedClaim = tuple[str, bool]  # (name, holds), such as a `Position` or a `RuleClaim`

MODEL_ARGUMENT_ID = "a:model"
MODEL_STATEMENT_ID = "s:model"
# The argument that the proof standard rules out every position except the contenders, and its conclusion.
PROOF_STANDARD_ARGUMENT_ID = "a:beaten"
PROOF_STANDARD_STATEMENT_ID = "s:beaten"

_ARGUMENT_PREFIX = "a:"
_SUMMARY_PREFIX = "a:summary:"
_CHALLENGE_PREFIX = "a:challenge:"


def is_argument_id(name: str) -> bool:
    """Return whether a name is an argument id.

    Args:
        name: An argument id or a hypothesis id.
    """
    return name.startswith(_ARGUMENT_PREFIX)


def is_summary_id(argument_id: str) -> bool:
    """Return whether an argument is the summary of a position.

    Args:
        argument_id: Any argument id.
    """
    return argument_id.startswith(_SUMMARY_PREFIX)


def is_challenge_id(argument_id: str) -> bool:
    """Return whether an argument is a caller's challenge.

    Args:
        argument_id: Any argument id.
    """
    return argument_id.startswith(_CHALLENGE_PREFIX)


def qualify_id(link_name: str, local_id: str) -> str:
    """Return a linked pack's id in the joint graph: `a:model` gives `a:ecg/model`. Challenges keep their ids.

    Args:
        link_name: The link's name in `pack.yaml`.
        local_id: The id of an argument, a statement or an evidence item in the linked pack's own graph.
    """
    kind, _, name = local_id.partition(":")
    return local_id if is_challenge_id(_ARGUMENT_PREFIX + name) else f"{kind}:{link_name}{LINK_SEPARATOR}{name}"


def split_argument_id(argument_id: str) -> tuple[str | None, str]:
    """Return the link's name, or None, and the local id. This is the inverse of `qualify_id`.

    Args:
        argument_id: The id of an argument in the joint graph.
    """
    link_name, separator, name = argument_id.removeprefix(_ARGUMENT_PREFIX).partition(LINK_SEPARATOR)
    return (link_name, _ARGUMENT_PREFIX + name) if separator and ":" not in link_name else (None, argument_id)


def format_conclusion_id(argument_id: str) -> str:
    """Return the id of a statement that only one argument concludes: `a:challenge:1` gives `s:challenge:1`.

    Args:
        argument_id: The id of that argument.
    """
    return f"s:{argument_id.removeprefix(_ARGUMENT_PREFIX)}"


def format_observation_argument_id(finding_id: str) -> str:
    """Return the id of the argument that the caller observed a finding.

    Args:
        finding_id: The observed finding.
    """
    return f"a:observed:{finding_id}"


def format_observation_statement_id(finding_id: str, value: object) -> str:
    """Return the id of the statement that a finding has a value.

    Args:
        finding_id: The observed finding.
        value: The observed value.
    """
    return f"s:observed:{finding_id}:{value}"


def format_report_id(finding_id: str, source: str) -> str:
    """Return the id of the argument for one source's report.

    Args:
        finding_id: The reported finding.
        source: The reporting source.
    """
    return f"a:report:{finding_id}:{source}"


def format_evidence_id(kind: str, *qualifiers: str | None) -> str:
    """Return the id of an evidence item.

    Args:
        kind: The item's `kind`.
        *qualifiers: The parts that distinguish it from other items of that kind. Empty parts are omitted.
    """
    return ":".join(filter(None, ("e", kind, *qualifiers)))


def format_repeated_id(base_id: str, occurrence: int) -> str:
    """Return a unique id for one of several items with the same content.

    Args:
        base_id: The id derived from the content, which the first occurrence keeps.
        occurrence: The item's one-based position among them.
    """
    return base_id if occurrence == 1 else f"{base_id}:{occurrence}"


def format_evidence_argument_id(evidence_id: str, kind: str, scheme_id: str) -> str:
    """Return the id of the argument from an evidence item.

    Args:
        evidence_id: The item's id.
        kind: The item's `kind`, which `scheme_id` replaces.
        scheme_id: The argument's scheme.
    """
    return f"a:{scheme_id}{evidence_id.removeprefix(f'e:{kind}')}"


def format_doubt_statement_id(evidence_id: str) -> str:
    """Return the id of the statement that a doubt concludes.

    Args:
        evidence_id: The id of the `Doubt` item.
    """
    return f"s:doubt{evidence_id.removeprefix('e:doubt')}"


def format_stance_statement_id(stance: str, hypothesis_id: str) -> str:
    """Return the id of the statement that the evidence takes a stance on a hypothesis.

    Args:
        stance: `favours`, `opposes` or `excludes`.
        hypothesis_id: The hypothesis concerned.
    """
    return f"s:{stance}:{hypothesis_id}"


def format_objection_id(question_id: str, target_id: str) -> str:
    """Return the id of the argument that a failed check raises.

    Args:
        question_id: The critical question whose check failed.
        target_id: The attacked argument.
    """
    return f"a:objection:{question_id}:{target_id.removeprefix(_ARGUMENT_PREFIX)}"


def format_challenge_id(number: int) -> str:
    """Return the id of a challenge argument.

    Args:
        number: The challenge's one-based position in the request.
    """
    return f"{_CHALLENGE_PREFIX}{number}"


def format_elimination_id(hypothesis_id: str) -> str:
    """Return the id of an argument from elimination.

    Args:
        hypothesis_id: The only hypothesis that is not excluded.
    """
    return f"a:elimination:{hypothesis_id}"


def format_estimate_id(position: SignedClaim) -> str:
    """Return the id of an estimate argument.

    Args:
        position: The position whose probability it estimates.
    """
    return f"a:estimate:{_format_claim(position)}"


def format_estimate_statement_id(position: SignedClaim) -> str:
    """Return the id of the statement that an estimate argument concludes.

    Args:
        position: The position whose probability it states.
    """
    return f"s:estimate:{_format_claim(position)}"


def format_summary_id(position: SignedClaim) -> str:
    """Return the id of a summary argument.

    Args:
        position: The position that it concludes.
    """
    return f"{_SUMMARY_PREFIX}{_format_claim(position)}"


def format_diagnosis_statement_id(position: SignedClaim) -> str:
    """Return the id of the statement that a summary argument concludes.

    Args:
        position: The position that it asserts.
    """
    return f"s:diagnosis:{_format_claim(position)}"


def format_opinion_id(premise_id: str) -> str:
    """Return the id of a second-opinion argument.

    Args:
        premise_id: The statement, derived by rules, that is its premise.
    """
    return f"a:opinion:{premise_id.removeprefix('s:')}"


def format_opinion_statement_id(position: SignedClaim) -> str:
    """Return the id of the statement that a second opinion concludes if it cannot decide the issue.

    Args:
        position: The position that the rules take.
    """
    return f"s:opinion:{_format_claim(position)}"


def format_rule_argument_ids(rule_id: str, alternative_count: int) -> list[str]:
    """Return one argument id for each alternative of a rule.

    Args:
        rule_id: The rule's id.
        alternative_count: The number of disjuncts in its condition. The ids are numbered unless it is 1.
    """
    if alternative_count == 1:
        return [f"a:rule:{rule_id}"]
    return [f"a:rule:{rule_id}:{ordinal}" for ordinal in range(1, alternative_count + 1)]


def format_rule_statement_id(claim: SignedClaim) -> str:
    """Return the id of a statement that rules derive.

    Args:
        claim: The derived claim.
    """
    return f"s:rule:{_format_claim(claim)}"


def format_transposition_id(argument_id: str, conclusion: SignedClaim) -> str:
    """Return the id of a transposition of a strict rule's argument.

    Args:
        argument_id: The original argument.
        conclusion: The negated premise that the transposition concludes.
    """
    return f"{argument_id}:so:{_format_claim(conclusion)}"


def format_restricted_copy_id(original_id: str, target_rule_id: str) -> str:
    """Return the id of a copy that depends only on rules no weaker than the rule that it attacks.

    Args:
        original_id: The copied argument or statement.
        target_rule_id: The attacked rule.
    """
    return f"{original_id}:against:{target_rule_id}"


def format_proxy_id(argument_id: str) -> str:
    """Return the id of the argument that forwards another argument's conclusion from a separate statement.

    Args:
        argument_id: The argument whose conclusion is forwarded.
    """
    return f"{argument_id}:holds"


def _format_claim(claim: SignedClaim) -> str:
    name, holds = claim
    return name if holds else f"not:{name}"
