"""Convert an explanation to CDS Hooks cards."""

from collections.abc import Sequence
from textwrap import shorten
from typing import Literal
from uuid import uuid4

from pydantic import Field

from argxai.io.fhir.identifiers import build_urn
from argxai.pack import Pack
from argxai.reports.markdown import escape_markdown, to_markdown
from argxai.reports.outline import ReportOutline, build_outline
from argxai.schema.base import Schema
from argxai.schema.explanation import Explanation
from argxai.schema.messages import Messages
from argxai.verbalization.locales import capitalize_first

MAX_SUMMARY_LENGTH = 139
_OVERRIDE_REASON_CODES = ("already_addressed", "findings_wrong", "not_applicable", "other_diagnosis")

Indicator = Literal["info", "warning", "critical"]


class CardSource(Schema):
    """The origin of a card."""

    label: str = Field(min_length=1)


class OverrideCoding(Schema):
    """A reason that the user can select when dismissing a card."""

    system: str
    code: str
    display: str


class HookCard(Schema):
    """One CDS Hooks card."""

    uuid: str = Field(description="Random. Feedback refers to the card by it.")
    summary: str = Field(min_length=1, max_length=MAX_SUMMARY_LENGTH)
    detail: str = Field(min_length=1, description="Markdown.")
    indicator: Indicator
    source: CardSource
    overrideReasons: list[OverrideCoding]


class Cards(Schema):
    """The response of a CDS service."""

    cards: list[HookCard]


def build_cards(pack: Pack, explanation: Explanation, missing_keys: Sequence[str] = ()) -> Cards:
    """Return a card for each alert, critical for an emergency, followed by a card with the explanation.

    The last card is a warning if a risk reaches its threshold.

    Every card states the date of the findings, because a finding such as "within 24 hours" may be years old.

    Args:
        pack: The pack that explained the case.
        explanation: The explanation to convert.
        missing_keys: The prefetch keys without a result, which the last card names.
    """
    outline, messages = build_outline(explanation, pack), pack.load_messages(explanation.wording.lang)
    times = [explanation.record.first_date, explanation.record.last_date] if explanation.record else []
    date_range, time_range = (
        " \u2013 ".join(dict.fromkeys(time[:end] for time in times if time)) for end in (10, None)
    )
    override_reasons = [
        OverrideCoding(system=build_urn("override-reason"), code=code, display=messages.format(f"cds.{code}"))
        for code in _OVERRIDE_REASON_CODES
    ]
    date_text, timestamp_text = (
        messages.format("cds.dated", date=date) if date else messages.format("cds.undated")
        for date in (date_range, time_range)
    )

    def build_card(summary: str, detail: str, indicator: Indicator) -> HookCard:
        suffix = f" ({shorten(date_text, MAX_SUMMARY_LENGTH // 2, placeholder=' …')})"
        return HookCard(
            uuid=str(uuid4()),
            overrideReasons=override_reasons,
            summary=shorten(summary, MAX_SUMMARY_LENGTH - len(suffix), placeholder=" …").removesuffix(".") + suffix,
            detail=f"{escape_markdown(capitalize_first(timestamp_text))}.\n\n{detail}",
            indicator=indicator,
            source=CardSource(label=f"argxai: {outline.title}"),
        )

    warnings = [
        build_card(alert.text, escape_markdown(alert.text), "critical" if alert.severity == "emergency" else "warning")
        for alert in explanation.alerts
    ]
    is_flagged = explanation.decision is not None and explanation.decision.side == "above"
    summary, detail = _build_summary(explanation, outline, messages), to_markdown(explanation, pack)
    if missing_keys:
        detail = f"{detail.rstrip()}\n\n{escape_markdown(messages.format('cds.missing', keys=', '.join(missing_keys)))}"
    return Cards(cards=[*warnings, build_card(summary, detail, "warning" if is_flagged else "info")])


def _build_summary(explanation: Explanation, outline: ReportOutline, messages: Messages) -> str:
    """Return the last card's summary. It is often read alone, so it names a diagnosis only if no caveat applies."""
    status = explanation.verdict.status
    if status == "undecided" and (
        doubts := [sentence.text for sentence in explanation.sentences if sentence.role == "doubt"]
    ):
        return doubts[0]
    if explanation.alerts:
        return f"{outline.title}: {messages.format('cds.alerted')}"
    if explanation.notices:
        return explanation.notices[0].text
    if explanation.decision:
        return explanation.decision.text
    if status == "accepted" and explanation.prediction.outcome:
        return explanation.sentences[0].text
    if status != "accepted" or not outline.differential:
        return f"{outline.title}: {messages.format('cds.unnamed')}"
    accepted = next(
        (view for view in outline.differential if view.id == explanation.verdict.hypothesis), outline.differential[0]
    )
    accepted = next(
        (view for view in outline.subtypes[accepted.id] if view.id == explanation.verdict.subtype), accepted
    )
    return f"{outline.title}: {accepted.name} ({accepted.estimate})"
