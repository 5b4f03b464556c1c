"""Extract the plain-text content of a report, for the Markdown and HTML renderers."""

from itertools import groupby
from typing import NamedTuple

from argxai.explainers.case_weights import find_withheld_hypotheses
from argxai.pack import Pack
from argxai.schema.explanation import BaseEstimate, Explanation, Role, Sentence
from argxai.schema.links import LINK_SEPARATOR
from argxai.verbalization.lexicon import to_display_name
from argxai.verbalization.locales import capitalize_first
from argxai.verbalization.views import FindingView, HypothesisView

MAX_REPORT_HYPOTHESES = 10


class ReportOutline(NamedTuple):
    """The format-independent content of a report."""

    title: str
    headings: dict[str, str]
    paragraphs: list[tuple[Role, str]]
    differential: list[HypothesisView]  # without what the text withholds; empty for study stimuli
    measurements: list[FindingView]
    findings: list[FindingView]  # without the measured ones
    subtypes: dict[str, list[HypothesisView]]  # by the id of a hypothesis in `differential`


def _get_paragraph_role(sentence: Sentence) -> Role:
    return "body" if sentence.role == "doubt" else sentence.role


def is_map_allowed(explanation: Explanation) -> bool:
    """Return whether to show a map. It holds counterfactuals and diagnoses as claims, which patients are not given.

    Args:
        explanation: Supplies the audience, and whether it is a study stimulus.
    """
    return explanation.wording.audience != "patient" and not explanation.wording.stimulus


def find_hidden_hypotheses(explanation: Explanation, pack: Pack) -> set[str]:
    """Return the ids of the hypotheses and subtypes whose probabilities the text omits.

    Args:
        explanation: The explanation to render.
        pack: The pack that produced the explanation.
    """
    withheld_ids = (withheld.hypotheses for withheld in explanation.prediction.withheld)
    return find_withheld_hypotheses(pack.spec, explanation).union(explanation.set_aside, *withheld_ids)


def get_hypothesis_name(explanation: Explanation, pack: Pack, hypothesis_id: str) -> str:
    """Return the name of a hypothesis or subtype in the explanation's language.

    Args:
        explanation: Supplies the language.
        pack: The pack that produced the explanation.
        hypothesis_id: The exact id.
    """
    lexicon = pack.verbalizer.get_renderer(explanation.wording.lang).lexicon
    return lexicon.build_hypothesis_view(BaseEstimate(id=hypothesis_id, probability=0), "expert").name


def qualify_name(link_name: str | None, name: str) -> str:
    """Return the name by which a dialogue move refers to a finding or hypothesis.

    Args:
        link_name: The linked pack to which it belongs, or None for the pack itself.
        name: Its id in that pack.
    """
    return link_name + LINK_SEPARATOR + name if link_name else name


def build_outline(explanation: Explanation, pack: Pack) -> ReportOutline:
    """Return a report's title, headings, paragraphs, differential diagnosis and findings.

    Args:
        explanation: The explanation to render.
        pack: The pack that produced the explanation.
    """
    wording = explanation.wording
    lexicon = pack.verbalizer.get_renderer(wording.lang).lexicon
    paragraphs: list[tuple[Role, str]] = []
    for role, sentences in groupby(explanation.sentences, _get_paragraph_role):
        texts = [sentence.text for sentence in sentences]
        paragraphs += [(role, text) for text in (texts if role == "alert" else [" ".join(texts)])]
    hidden_ids = find_hidden_hypotheses(explanation, pack)
    valid_estimates = [estimate for estimate in explanation.prediction.hypotheses if estimate.id not in hidden_ids]
    displayed_estimates = [] if wording.stimulus else valid_estimates[:MAX_REPORT_HYPOTHESES]
    measurements = explanation.measurements or {}
    return ReportOutline(
        capitalize_first(lexicon.phrases.title or to_display_name(pack.spec.id)),
        lexicon.locale.headings,
        paragraphs,
        [lexicon.build_hypothesis_view(estimate, "expert") for estimate in displayed_estimates],
        lexicon.get_finding_views({name: value for name, value in measurements.items() if value is not None}),
        [
            lexicon.get_finding_view(name, value)
            for name, value in explanation.findings.items()
            if not pack.spec.finding_by_id[name].measured
        ],
        {
            estimate.id: [
                lexicon.build_hypothesis_view(subtype, "expert")
                for subtype in estimate.subtypes or ()
                if subtype.id not in hidden_ids
            ]
            for estimate in displayed_estimates
        },
    )
