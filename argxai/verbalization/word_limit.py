"""Render a style within its `max_words`, by leaving out optional sentences and then shortening the others."""

import math
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from argxai.schema.explanation import Sentence
from argxai.verbalization.planning import SentencePlanner
from argxai.verbalization.render_context import RenderContext
from argxai.verbalization.styles import StyleSpec, StyleStep

if TYPE_CHECKING:
    from argxai.verbalization.verbalizer import VerbalizationResult


class _Reduction(NamedTuple):
    is_short: bool
    max_signs: int | None = None
    max_notices: int | None = None
    max_dropped_priority: float = sys.maxsize  # a step without a priority has an infinite one


class _BodySentence(NamedTuple):
    sentence: Sentence
    priority: float


# In the order in which they are tried. Each one also leaves out as many optional sentences as it must.
_REDUCTIONS = (
    _Reduction(False, max_dropped_priority=5),
    _Reduction(True),
    _Reduction(True, max_notices=1),
    _Reduction(True, max_signs=2, max_notices=1),
    _Reduction(True, max_signs=1, max_notices=1),
    _Reduction(True, max_signs=1, max_notices=0),
    _Reduction(True, max_signs=0, max_notices=0),
    _Reduction(True, max_signs=0, max_notices=0, max_dropped_priority=math.inf),
)


def count_words(sentences: Iterable[Sentence]) -> int:
    """Return the number of whitespace-separated words in all sentences but the alerts.

    Args:
        sentences: The sentences of an explanation.
    """
    return sum(len(sentence.text.split()) for sentence in sentences if sentence.role != "alert")


def render_within_limit(
    render_context: RenderContext,
    style: StyleSpec,
    steps: Sequence[StyleStep],
    add_safety_sentences: Callable[[RenderContext, list[Sentence]], VerbalizationResult],
) -> VerbalizationResult:
    """Return the fullest text of a style that has at most `style.max_words` words beside its alerts.

    The estimate, the doubts and the caveat are never left out, so the limit is exceeded if their short forms exceed it.

    Args:
        render_context: The evaluation with its language and audience.
        style: Supplies `max_words` and `short`.
        steps: The style's expanded steps.
        add_safety_sentences: Adds the mandatory sentences to a body.
    """
    # A study that fixes the number of reasons must get that number.
    max_words = style.max_words if render_context.stimulus_options.reasons is None else None
    for reduction in _REDUCTIONS[style.short :]:
        if reduction.is_short and not render_context.is_short:
            render_context = RenderContext(
                render_context.evaluation,
                render_context.renderer,
                render_context.options,
                is_short=True,
                is_brief=style.short,
            )
        body = _render_body(render_context, steps, reduction.max_signs)
        removal_order = _sort_removable_indices(body, reduction.max_dropped_priority)
        remaining_sentences = {index: item.sentence for index, item in enumerate(body)}
        while True:
            result = add_safety_sentences(render_context, list(remaining_sentences.values()))
            result = result._replace(sentences=_limit_notices(result.sentences, reduction.max_notices))
            word_count = count_words(result.sentences)
            word_count += sum(len(alert.text.split()) for alert in result.alerts if style.counts_alerts)
            if max_words is None or (excess_count := word_count - max_words) <= 0:
                return result
            if not removal_order:
                break
            while removal_order and excess_count > 0:
                excess_count -= count_words([remaining_sentences.pop(removal_order.pop(0))])
    return result


def _render_body(
    render_context: RenderContext, steps: Sequence[StyleStep], max_signs: int | None
) -> list[_BodySentence]:
    return [
        _BodySentence(
            Sentence(text=text, arguments=planned_sentence.argument_ids), planned_sentence.priority or math.inf
        )
        for planned_sentence in SentencePlanner(render_context, max_signs).plan_sentences(steps)
        if (text := render_context.render_template(planned_sentence.template, **planned_sentence.variables))
    ]


def _sort_removable_indices(body: Sequence[_BodySentence], max_priority: float) -> list[int]:
    """Return the indices of the sentences that may be left out: by ascending priority, and then from the end."""
    indices = [index for index, item in enumerate(body) if item.priority <= max_priority]
    return sorted(indices, key=lambda index: (body[index].priority, -index))


def _limit_notices(sentences: list[Sentence], max_notices: int | None) -> list[Sentence]:
    if max_notices is None:
        return sentences
    omitted_notices = [sentence for sentence in sentences if sentence.role == "notice"][max_notices:]
    return [sentence for sentence in sentences if sentence not in omitted_notices]
