"""Build the fields common to all dialogue responses, with alerts first and the caveat last."""

from collections.abc import Collection
from itertools import takewhile
from typing import TypedDict

from argxai.argumentation.ids import is_challenge_id
from argxai.packs.loading import PackComponents
from argxai.pipeline import build_explanation
from argxai.schema.explanation import Explanation, Sentence
from argxai.verbalization.render_context import RenderContext


class ResponseFields(TypedDict):
    """The keyword arguments common to all `DialogueResponse` types."""

    text: str
    sentences: list[Sentence]
    explanation: Explanation


def prepend_to_explanation(
    explanation: Explanation,
    lead_sentence: Sentence | None = None,
    premise: Sentence | None = None,
    original_texts: Collection[str] = (),
) -> ResponseFields:
    """Return the explanation's sentences with additional ones inserted near the start.

    Args:
        explanation: Supplies the sentences.
        lead_sentence: Inserted after the alerts, notices and sentences on withdrawals.
        premise: A hypothetical premise. It precedes the first leading sentence that is not in `original_texts`, which
            would otherwise read as a fact.
        original_texts: The sentences of the unchanged case.
    """
    sentences = explanation.sentences
    leading_sentences = list(
        takewhile(
            lambda sentence: sentence.role in ("alert", "notice") or is_challenge_id(sentence.arguments[0]),
            sentences,
        )
    )
    remaining_sentences = sentences[len(leading_sentences) :]
    if premise:
        leading_sentences.insert(
            len(list(takewhile(lambda sentence: sentence.text in original_texts, leading_sentences))), premise
        )
    return _to_response_fields(
        [*leading_sentences, *([lead_sentence] if lead_sentence and lead_sentence.text else []), *remaining_sentences],
        explanation,
    )


def build_response_fields(
    components: PackComponents, render_context: RenderContext, text: str, argument_id: str
) -> ResponseFields:
    """Return response fields in which `text` replaces the body of the explanation.

    Args:
        components: The loaded pack's spec, model, rules and verbalizer.
        render_context: The evaluation with its language and audience.
        text: The rendered body.
        argument_id: The argument that `text` cites.
    """
    sentences = components.verbalizer.add_safety_sentences(
        render_context, [Sentence(text=text, arguments=[argument_id])]
    ).sentences
    return _to_response_fields(
        sentences, build_explanation(components, render_context.evaluation, render_context.options)
    )


def _to_response_fields(sentences: list[Sentence], explanation: Explanation) -> ResponseFields:
    return {
        "text": " ".join(sentence.text for sentence in sentences),
        "sentences": sentences,
        "explanation": explanation,
    }
