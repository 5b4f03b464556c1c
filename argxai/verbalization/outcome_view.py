"""Build the template views of a prediction without probabilities."""

from argxai.argumentation.evaluation import CaseEvaluation
from argxai.schema.explanation import Estimate
from argxai.schema.outcome import Outcome
from argxai.schema.phrases import HypothesisPhrases
from argxai.verbalization.lexicon import Lexicon, to_display_name
from argxai.verbalization.views import HypothesisView, OutcomeView


def build_band_view(lexicon: Lexicon, outcome: Outcome, band_id: str, audience: str) -> HypothesisView:
    """Return a band's grammatical forms, without any percentage.

    Args:
        lexicon: The pack's phrases in one language.
        outcome: The case's outcome.
        band_id: The band's hypothesis id.
        audience: `expert`, `trainee` or `patient`.
    """
    estimate = Estimate(id=band_id, probability=outcome.get_band_indicators()[band_id])
    return lexicon.build_hypothesis_view(estimate, audience, include_numbers=False)


def build_outcome_view(
    lexicon: Lexicon, outcome: Outcome, audience: str, evaluation: CaseEvaluation | None = None
) -> OutcomeView:
    """Return an outcome's name, formatted value and possible bands.

    Args:
        lexicon: The pack's phrases in one language.
        outcome: The case's outcome.
        audience: `expert`, `trainee` or `patient`.
        evaluation: Supplies the rules that conclude a possible band. None omits them.
    """
    words, locale, band_ids = lexicon.phrases.words, lexicon.locale, outcome.list_possible_bands()
    unit = words.get(outcome.unit or "", outcome.unit or "")
    band_phrases = lexicon.phrases.hypotheses.get(band_ids[0]) or HypothesisPhrases()
    return OutcomeView(
        name=words.get(outcome.id or "") or to_display_name(outcome.id or ""),
        value="" if outcome.value is None else _format_interval(lexicon, outcome, outcome.value, outcome.value, unit),
        range=_format_interval(lexicon, outcome, *outcome.range, unit) if outcome.range else "",
        is_score=outcome.is_score,
        bands=[build_band_view(lexicon, outcome, band_id, audience) for band_id in band_ids],
        rules=_list_rule_clauses(lexicon, evaluation, band_ids, audience) if evaluation else [],
        action=(band_phrases.action or "") if len(band_ids) == 1 else "",
        format_amount=lambda amount: f"{locale.format_score(*[_round_amount(outcome, amount)] * 2)} {unit}".strip(),
        format_value=lambda value: _format_interval(lexicon, outcome, value, value, unit),
    )


def _round_amount(outcome: Outcome, amount: float, digit_count: int = 2) -> float:
    """Return a regressor's number with `digit_count` significant digits, or whole. A score is exact."""
    if outcome.is_score:
        return amount
    return float(round(amount)) if abs(amount) >= 10**digit_count else float(f"{amount:.{digit_count}g}")


def _round_value(outcome: Outcome, value: float) -> float:
    """Return `value` with three significant digits, or with more if rounding would move it into another band."""
    bounds = [band.lower_bound for band in outcome.bands if band.lower_bound is not None]
    candidates = (_round_amount(outcome, value, digit_count) for digit_count in range(3, 11))
    return next(
        (number for number in candidates if all((number < bound) == (value < bound) for bound in bounds)), value
    )


def _format_interval(lexicon: Lexicon, outcome: Outcome, minimum: float, maximum: float, unit: str) -> str:
    number_text = lexicon.locale.format_score(_round_value(outcome, minimum), _round_value(outcome, maximum))
    return f"{number_text} {unit}".strip()


def _list_rule_clauses(lexicon: Lexicon, evaluation: CaseEvaluation, band_ids: list[str], audience: str) -> list[str]:
    clauses = (
        lexicon.render_audience_text(argument.audience_text, audience)
        for statement in evaluation.graph_builder.statements.values()
        if statement.form == "opinion" and statement.hypothesis in band_ids
        for argument in evaluation.get_undefeated_arguments(statement.id)
        if argument.audience_text
    )
    return list(dict.fromkeys(clauses))
