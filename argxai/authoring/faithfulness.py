"""Check that a sentence states only what its arguments support, by matching the pack's phrases in it."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from argxai.io.findings import FALSE_TOKENS, TRUE_TOKENS
from argxai.io.names import normalize_name
from argxai.schema.base import Value
from argxai.schema.explanation import Estimate
from argxai.schema.messages import fill_placeholders
from argxai.verbalization.lexicon import Lexicon, to_display_name
from argxai.verbalization.views import FindingView, StepVariables

_WORD_PATTERN = re.compile(r"\w+")
_MIN_PHRASE_LENGTH = 3  # letters; an id such as "N" or "ca" would match ordinary words


class PhraseReferent(NamedTuple):
    """The hypothesis, finding or finding value that a phrase refers to."""

    is_finding: bool
    id: str
    value: Value | None = None  # None: it is only named
    is_factual: bool = False


class Misstatement(NamedTuple):
    """A phrase that the sentence's arguments do not support, with the reason."""

    phrase: str
    message: str


def _tokenize_words(text: str) -> tuple[str, ...]:
    return tuple(_WORD_PATTERN.findall(text.casefold()))


class PhraseIndex:
    """Maps every phrase for a pack's findings and diagnoses in one language to its possible referents."""

    def __init__(self, lexicon: Lexicon) -> None:
        """Index all grammatical forms of every hypothesis and finding.

        Args:
            lexicon: The pack's phrases in that language.
        """
        self._claim_patterns = {name: re.compile(claim, re.IGNORECASE) for name, claim in lexicon.locale.claims.items()}
        self._subjects, self._verb_last = lexicon.phrases.subjects, lexicon.locale.verb_last
        self._referents_by_phrase: dict[tuple[str, ...], set[PhraseReferent]] = {}
        for name in lexicon.spec.hypothesis_by_id:
            view = lexicon.build_hypothesis_view(Estimate(id=name, probability=0), "expert")
            self._index_phrases(
                PhraseReferent(False, name), to_display_name(name), view.name, view.subject, view.object, view.patient
            )
        for finding in lexicon.spec.findings:
            finding_view = lexicon.get_finding_view(finding.id)
            names = (finding_view.name, to_display_name(finding.id))
            self._index_phrases(PhraseReferent(True, finding.id), *names, finding_view.ask)
            for state in finding.states:
                self._index_finding_value(lexicon.get_finding_view(finding.id, state))
                if len(finding.states) == 2 and normalize_name(state) in TRUE_TOKENS | FALSE_TOKENS:
                    polarity = "present" if normalize_name(state) in TRUE_TOKENS else "absent"
                    patterns = (*lexicon.locale.mentions[polarity], lexicon.locale.findings[polarity].clause or "")
                    statements = (fill_placeholders(pattern, name=name) for pattern in patterns for name in names)
                    self._index_phrases(PhraseReferent(True, finding.id, state, is_factual=True), *statements)
        self._lengths_by_first_word: dict[str, list[int]] = {}
        for phrase in sorted(self._referents_by_phrase, key=len, reverse=True):
            if len(phrase) not in (lengths := self._lengths_by_first_word.setdefault(phrase[0], [])):
                lengths.append(len(phrase))

    def _index_finding_value(self, view: FindingView) -> None:
        self._index_phrases(PhraseReferent(True, view.id, view.value), view.noun, view.unreal)
        if "unreal" in self._verb_last:  # joined clauses elide the verb, and the remainder could be matched as a fact
            self._index_phrases(PhraseReferent(True, view.id, view.value), view.unreal.rpartition(" ")[0])
        self._index_phrases(
            PhraseReferent(True, view.id, view.value, is_factual=True), view.clause, view.because, view.patient
        )

    def _index_phrases(self, referent: PhraseReferent, *phrases: str) -> None:
        for phrase in phrases:
            for variant in (phrase, *(phrase.removeprefix(f"{subject} ") for subject in self._subjects)):
                if len(variant) >= _MIN_PHRASE_LENGTH and (words := _tokenize_words(variant)):
                    self._referents_by_phrase.setdefault(words, set()).add(referent)

    def find_mentions(self, text: str) -> Iterator[tuple[str, set[PhraseReferent]]]:
        """Yield each phrase in `text` with its referents, by longest match: "the absence of pallor", not "pallor".

        Args:
            text: The text to search, case-insensitively.
        """
        words, start = _tokenize_words(text), 0
        while start < len(words):
            candidates = (words[start : start + length] for length in self._lengths_by_first_word.get(words[start], ()))
            phrase = next((candidate for candidate in candidates if candidate in self._referents_by_phrase), ())
            if phrase:
                yield " ".join(phrase), self._referents_by_phrase[phrase]
            start += len(phrase) or 1

    def find_misstatements(
        self,
        text: str,
        variables: StepVariables,
        case_findings: Mapping[str, Value],
        top_hypothesis: str,
        literal_referents: Collection[PhraseReferent],
    ) -> Iterator[Misstatement]:
        """Yield each phrase of a sentence that its arguments do not support.

        Args:
            text: The rendered sentence.
            variables: The variables that it was rendered with.
            case_findings: The case's values by finding id.
            top_hypothesis: The id of the most probable hypothesis.
            literal_referents: Referents in the template's literal text. A diagnosis there must be the step's
                hypothesis.
        """
        cited_findings = [finding for item in variables["items"] for finding in (*item.findings, *item.others)]
        cited_values = {(finding.id, finding.value) for finding in cited_findings}
        cited_ids = {finding.id for finding in cited_findings}
        allowed_hypotheses = {top_hypothesis, *(group.hypothesis.id for group in variables["groups"])}
        allowed_hypotheses |= {item.hypothesis.id for item in variables["items"] if item.hypothesis}
        allowed_hypotheses |= {item.rival.id for item in variables["items"] if item.rival}

        # The bare name of an absent finding reads as its presence.
        unqualified_ids = {
            finding.id
            for item in variables["items"]
            for finding in item.findings
            if normalize_name(str(finding.value)) in FALSE_TOKENS and finding.label.casefold() not in text.casefold()
        }

        def is_supported(referent: PhraseReferent) -> bool:
            if not referent.is_finding:
                return (
                    referent.id == variables["hypothesis"].id
                    if referent in literal_referents
                    else referent.id in allowed_hypotheses
                )
            if referent.value is None:
                return referent.id in cited_ids and referent.id not in unqualified_ids
            return (referent.id, referent.value) in cited_values and (
                case_findings.get(referent.id) == referent.value or not referent.is_factual
            )

        for phrase, referents in self.find_mentions(text):
            if not any(map(is_supported, referents)):
                referent = min(
                    referents, key=lambda candidate: (candidate.id not in cited_ids, candidate.id, str(candidate.value))
                )
                if referent.id in unqualified_ids and not referent.is_factual:
                    message = f"names '{referent.id}' as if it were present, but it is absent"
                elif referent.id in cited_ids:
                    message = (
                        f"states '{referent.id}' as {referent.value}, "
                        f"but it is {case_findings.get(referent.id, 'unknown')}"
                    )
                else:
                    kind = "finding" if referent.is_finding else "diagnosis"
                    message = f"names the {kind} '{referent.id}', which its arguments do not hold"
                yield Misstatement(phrase, message)
        yield from self._find_overstatements(text, variables)

    def _find_overstatements(self, text: str, variables: StepVariables) -> Iterator[Misstatement]:
        messages_by_claim = {
            "certain": "gives a probability of 0% or 100%",
            "excluded": ""
            if any(item.standing == "unlikely" for item in variables["items"])
            else "rules out what is not excluded",
            "because": "gives evidence against a diagnosis as a reason for it"
            if variables["against"] and not variables["reasons"]
            else "",
        }
        for claim, message in messages_by_claim.items():
            if message and (match := self._claim_patterns[claim].search(text)):
                yield Misstatement(match[0], message)
