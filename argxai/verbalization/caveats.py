"""Render the closing sentences of every text: measured reliability, the pack's caveat and advice for patients."""

from collections.abc import Callable

from argxai.argumentation.ids import MODEL_ARGUMENT_ID
from argxai.schema.explanation import Sentence
from argxai.verbalization.lexicon import to_display_name
from argxai.verbalization.locales import to_sentence
from argxai.verbalization.planning import classify_leading_situation
from argxai.verbalization.render_context import RenderContext

_MAX_GAP_NAMES = 6  # for one reason


def render_caveats(render_context: RenderContext, render_template: Callable[..., str]) -> list[Sentence]:
    """Return the closing sentences. A short text takes the pack's `brief_caveat` and `brief_advice`, if it has them.

    Args:
        render_context: The evaluation with its language and audience.
        render_template: Renders a mandatory template, with a fallback to English.
    """
    phrases, is_short = render_context.lexicon.phrases, render_context.is_short
    is_readable = classify_leading_situation(render_context.evaluation) != "unreadable"
    texts = [
        _render_record_summary(render_context, render_template),
        _render_reliability(render_context, render_template) if is_readable else None,
    ]
    caveat = (is_short and phrases.brief_caveat) or phrases.caveat
    if render_context.options.audience != "patient":
        texts.append(caveat)
    elif render_context.has_alert and render_context.evaluation.has_emergency:
        texts.append(render_template("safety/no_diagnosis"))  # routine advice would soften the alert's action
    elif is_short and phrases.brief_advice:
        texts += [render_template("safety/no_diagnosis"), phrases.brief_advice]
    else:
        texts += [phrases.patient_caveat or caveat, phrases.patient_advice or render_template("safety/advice")]
    return [Sentence(text=to_sentence(text), arguments=[MODEL_ARGUMENT_ID], role="caveat") for text in texts if text]


def _render_record_summary(render_context: RenderContext, render_template: Callable[..., str]) -> str | None:
    if (record := render_context.evaluation.case_graph.case.record) is None:
        return None
    lexicon, names_by_reason = render_context.lexicon, dict[str, dict[str, None]]()
    for gap in record.gaps:
        name = (
            lexicon.get_finding_view(gap.finding).name
            if gap.finding and gap.finding in lexicon.spec.finding_by_id
            else gap.source
        )
        names_by_reason.setdefault(gap.reason, {})[f"{name} {gap.value}" if gap.value else name] = None
    gaps = {
        reason: [*list(names)[:_MAX_GAP_NAMES], *(["…"] if len(names) > _MAX_GAP_NAMES else [])]
        for reason, names in names_by_reason.items()
    }
    return render_template("safety/record", record=record, gaps=gaps)


def _render_reliability(render_context: RenderContext, render_template: Callable[..., str]) -> str | None:
    lexicon, case_graph = render_context.lexicon, render_context.evaluation.case_graph
    spec, card, phrases = lexicon.spec, lexicon.spec.card, lexicon.phrases
    if card.measured:
        # The card's sentence is written for clinicians, and it replaces an accuracy that would mislead on its own.
        if render_context.options.audience == "patient":
            return None if phrases.patient_caveat else render_template("safety/fallible")
        return None if render_context.is_short and phrases.brief_caveat else lexicon.localize_text(card.measured)
    if card.accuracy is None and case_graph.prediction.has_interval:
        return None
    findings = case_graph.case.findings
    measurement = spec.select_partial_accuracy(findings)
    group = measurement and measurement.without
    tested_count = measurement.known_count if measurement else len(spec.findings)
    return render_template(
        "safety/reliability",
        accuracy=measurement.accuracy if measurement else card.accuracy,
        cases=card.evaluated_on,
        sparse=not case_graph.case.recordings and 2 * len(findings) < tested_count,
        without=phrases.groups.get(group, to_display_name(group)) if group else "",
        partial=measurement is not None and measurement.retained < 1,
        group_accuracy=next(
            (item.accuracy for item in card.partial_accuracies if item.without == group and item.retained == 1), None
        ),
    )
