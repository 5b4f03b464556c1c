"""Evaluate a case's linked cases, and route the names, changes and challenges that concern them."""

from collections.abc import Callable, Collection, Mapping
from copy import copy
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

from argxai.argumentation.evaluation import CaseEvaluation, LinkedEvaluation
from argxai.argumentation.ids import split_argument_id
from argxai.io.names import normalize_name
from argxai.options import ExplainOptions
from argxai.packs.links import derive_supplies
from argxai.packs.loading import PackComponents
from argxai.pipeline import build_explanation
from argxai.schema.case import Case
from argxai.schema.errors import OptionError
from argxai.schema.explanation import Audience, Explanation
from argxai.schema.links import LINK_SEPARATOR
from argxai.schema.request import Challenge
from argxai.verbalization.lexicon import to_display_name
from argxai.verbalization.linked import qualify_explanation

if TYPE_CHECKING:
    from argxai.dialogue.challenges import ChallengeEvaluator


class LinkedName(NamedTuple):
    """A finding, hypothesis or argument of a linked case."""

    link: str
    name: str


def _route_name(
    components: PackComponents, case: Case, name: str, has_name: Callable[[PackComponents, str], bool]
) -> LinkedName | None:
    """Return the link that `name` is qualified with, or the only one that has it if the pack itself does not.

    Raises:
        OptionError: If `name` is not qualified and several linked packs have it.
    """
    if not case.linked or has_name(components, name):
        return None
    link_name, separator, local_name = name.replace(".", LINK_SEPARATOR, 1).partition(LINK_SEPARATOR)
    if separator and link_name in case.linked:
        return LinkedName(link_name, local_name)
    matches = [
        LinkedName(link_name, name) for link_name in case.linked if has_name(components.get_linked(link_name), name)
    ]
    if len(matches) > 1:
        hint = f"Write {' or '.join(LINK_SEPARATOR.join(match) for match in matches)}."
        raise OptionError(f"Several linked packs have '{name[:100]}'.", cure=hint)
    return matches[0] if matches else None


def route_finding(components: PackComponents, case: Case, name: str) -> LinkedName | None:
    """Return the linked case that has a finding, or None if it is the pack's own or unknown.

    Args:
        components: The pack with the links.
        case: Supplies the linked cases.
        name: A finding's name, optionally qualified as in `ecg/qrs_ms`.
    """
    return _route_name(components, case, name, lambda pack, item: pack.reader.match_finding(item) is not None)


def route_hypothesis(components: PackComponents, case: Case, name: str) -> LinkedName | None:
    """Return the linked case that has a hypothesis, or None if it is the pack's own or unknown.

    Args:
        components: The pack with the links.
        case: Supplies the linked cases.
        name: A hypothesis's name, optionally qualified as in `ecg/LBBB`.
    """
    return _route_name(
        components,
        case,
        name,
        lambda pack, item: normalize_name(item) in map(normalize_name, pack.spec.hypothesis_by_id),
    )


def resolve_linked_language(components: PackComponents, lang: str) -> str:
    """Return `lang` if a linked pack has it, and otherwise English.

    Args:
        components: The linked pack.
        lang: The language of the explanation.
    """
    return lang if lang in components.verbalizer.repository.languages else "en"


class LinkedEvaluators:
    """The evaluators of a case's linked cases."""

    def __init__(self, components: PackComponents, case: Case, evaluators: Mapping[str, ChallengeEvaluator]) -> None:
        """Store the evaluators.

        Args:
            components: The pack with the links.
            case: Its case as the caller gave it.
            evaluators: One for each linked case, by link name.
        """
        self._components, self._case = components, case
        self.by_name = dict(evaluators)
        self._overridden_ids: frozenset[str] = frozenset()

    def route_challenge(self, challenge: Challenge) -> tuple[str, Challenge] | None:
        """Return the link that a challenge concerns, and the challenge in that pack's names, or else None.

        Args:
            challenge: As the caller gave it.
        """
        if challenge.finding:
            field, route = "finding", route_finding(self._components, self._case, challenge.finding)
        elif challenge.hypothesis:
            field, route = "hypothesis", route_hypothesis(self._components, self._case, challenge.hypothesis)
        else:
            link_name, argument_id = split_argument_id(str(challenge.argument))
            field, route = "argument", LinkedName(str(link_name), argument_id) if link_name in self.by_name else None
        return (route.link, challenge.model_copy(update={field: route.name})) if route else None

    def apply_changes(
        self, case: Case, changed_ids: Collection[str], linked_changes: Mapping[str, Mapping[str, object]]
    ) -> LinkedEvaluators:
        """Return the evaluators for a changed case. No link supplies a finding that was changed.

        Args:
            case: The changed case.
            changed_ids: The ids of its changed findings.
            linked_changes: The changes to the linked cases, by link name.
        """
        changed_evaluators = copy(self)
        changed_evaluators._case, changed_evaluators._overridden_ids = case, self._overridden_ids.union(changed_ids)
        changed_evaluators.by_name = {
            name: evaluator.apply_changes(linked_changes[name]) if linked_changes.get(name) else evaluator
            for name, evaluator in self.by_name.items()
        }
        return changed_evaluators

    def build_link(self, name: str, evaluation: CaseEvaluation) -> LinkedEvaluation:
        """Return a linked case's evaluation with the findings that it supplies.

        Args:
            name: The link's name.
            evaluation: An evaluation by `by_name[name]`.
        """
        components, linked_components = self._components, self._components.get_linked(name)
        supplies = derive_supplies(
            components.spec, components.reader, self._case, name, linked_components.spec, evaluation
        )
        return LinkedEvaluation(
            evaluation,
            {finding_id: item for finding_id, item in supplies.items() if finding_id not in self._overridden_ids},
            cache(partial(_explain_linked_case, name, linked_components, evaluation)),
        )


def _explain_linked_case(
    name: str, components: PackComponents, evaluation: CaseEvaluation, style: str, lang: str, audience: Audience
) -> tuple[str, Explanation]:
    options = ExplainOptions(style=style, lang=resolve_linked_language(components, lang), audience=audience)
    title = components.verbalizer.get_renderer(options.lang).lexicon.phrases.title or to_display_name(name)
    return title, qualify_explanation(name, build_explanation(components, evaluation, options))
