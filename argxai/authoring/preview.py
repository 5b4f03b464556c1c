"""Render an untrusted template as the entire body of an explanation."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, get_args

from pydantic import Field

from argxai.authoring.isolation import RenderWorkerPool
from argxai.options import ExplainOptions
from argxai.pack import Pack
from argxai.schema.base import Schema
from argxai.schema.case import Case
from argxai.schema.errors import OptionError, PackError
from argxai.schema.explanation import Alert, Audience, Sentence, Verdict
from argxai.verbalization.planning import SentencePlanner
from argxai.verbalization.render_context import RenderContext
from argxai.verbalization.styles import StyleStep
from argxai.verbalization.views import Group, Item, VerdictSituation

FULL_BODY_STEP = StyleStep(
    say="preview", pick="all", always=True, despite=("revival", "difference"), when=get_args(VerdictSituation)
)


class Preview(Schema):
    """A template's output, alone and with the mandatory safety sentences."""

    text: str = Field(description="The template's output, with the alerts and doubt that no template can drop.")
    rendered: str = Field(description="The template's output alone.")
    sentences: list[Sentence]
    alerts: list[Alert]
    verdict: Verdict


def preview_template(
    worker_pool: RenderWorkerPool,
    pack: Pack,
    case: Case,
    source: str,
    lang: str = "en",
    audience: Audience = "expert",
    phrases: Mapping[str, Any] | None = None,
    step: StyleStep = FULL_BODY_STEP,
) -> Preview:
    """Return the output of an untrusted template for a case.

    Args:
        worker_pool: Renders the template in an isolated process.
        pack: The pack that evaluates the case.
        case: The validated case.
        source: The template's text.
        lang: Language code, such as `en`.
        audience: `expert`, `trainee` or `patient`.
        phrases: Phrases that override the pack's.
        step: Selects the arguments that the template receives.

    Raises:
        OptionError: If `phrases` is invalid.
        TemplateError: If the template fails or times out.
    """
    verbalizer = pack.verbalizer
    try:
        renderer = verbalizer.create_renderer(lang, phrases) if phrases else verbalizer.get_renderer(lang)
    except PackError as error:
        raise OptionError(error.message, field=f"phrases.{error.field}") from None
    render_context = RenderContext(pack.evaluate(case), renderer, ExplainOptions(lang=lang, audience=audience))
    planned_sentences = list(SentencePlanner(render_context).plan_sentences([step]))
    contexts = [
        _dump_evidence({**render_context.variables, **planned_sentence.variables})
        for planned_sentence in planned_sentences
    ]
    texts = worker_pool.render_source(source, renderer.lexicon.filters, contexts)
    body = [
        Sentence(text=text, arguments=planned_sentence.argument_ids)
        for text, planned_sentence in zip(texts, planned_sentences, strict=True)
        if text
    ]
    verbalization = verbalizer.add_safety_sentences(render_context, body)
    return Preview(
        text=" ".join(sentence.text for sentence in verbalization.sentences),
        rendered=" ".join(filter(None, texts)),
        sentences=verbalization.sentences,
        alerts=verbalization.alerts,
        verdict=verbalization.verdicts[0],
    )


def _dump_evidence(value: Any) -> Any:
    """Return `value` with every nested evidence model replaced by a plain dict."""
    if isinstance(value, Item):
        evidence_dict: Any = value.evidence and value.evidence.model_dump()
        return replace(value, evidence=evidence_dict)
    if isinstance(value, Group):
        return replace(value, items=_dump_evidence(value.items))
    if isinstance(value, dict):
        return {key: _dump_evidence(item) for key, item in value.items()}
    return [_dump_evidence(item) for item in value] if isinstance(value, list) else value
