"""The figure of a findings pack that defines none of its own: the weights in one explanation."""

from argxai.explainers.case_weights import find_withheld_hypotheses, list_evidence_weights
from argxai.figures.weights import WeightPanel, draw_weight_panels
from argxai.protocols import FigureFormat
from argxai.schema.evidence import Attribution
from argxai.schema.explanation import Estimate, Explanation
from argxai.schema.spec import PackSpec
from argxai.verbalization.locales import capitalize_first
from argxai.verbalization.verbalizer import Verbalizer

MAX_PANEL_COUNT = 3


def draw_case_weights(verbalizer: Verbalizer, explanation: Explanation, format: FigureFormat) -> bytes:
    """Return a bar chart of the explanation's attributions or contributions, as an encoded image.

    Args:
        verbalizer: The pack's wording.
        explanation: Supplies the evidence, the language and the audience.
        format: The image format.
    """
    lang, audience = explanation.wording.lang, explanation.wording.audience
    lexicon, messages = verbalizer.get_renderer(lang).lexicon, verbalizer.repository.load_messages(lang)

    def describe_finding(finding_id: str) -> str:
        view = lexicon.get_finding_view(finding_id, explanation.findings.get(finding_id))
        return f"{view.name}: {view.label or messages.format('weights.not_measured')}"

    panels = []
    for hypothesis in _select_hypotheses(lexicon.spec, explanation):
        if hypothesis is None:
            axis_label = messages.format("weights.contribution_axis")
        else:
            view = lexicon.build_hypothesis_view(
                Estimate(id=hypothesis, probability=0), audience, include_numbers=False
            )
            axis_label = messages.format("weights.axis", name=view.object)
        bars = [
            (capitalize_first(", ".join(map(describe_finding, finding_ids))), weight)
            for finding_ids, weight in list_evidence_weights(lexicon.spec, explanation, hypothesis)
        ]
        if bars:
            panels.append(WeightPanel(axis_label, bars))
    return draw_weight_panels(panels[:MAX_PANEL_COUNT], messages, lexicon.locale.decimal_mark, format)


def _select_hypotheses(spec: PackSpec, explanation: Explanation) -> list[str | None]:
    """Return the hypotheses that have a weight for every finding, and None for the contributions to an outcome."""
    withheld_hypotheses = find_withheld_hypotheses(spec, explanation).union(explanation.set_aside)
    if withheld_hypotheses.issuperset(spec.hypothesis_ids):
        return []
    attributed_hypotheses = dict.fromkeys(
        item.hypothesis for item in explanation.evidence if isinstance(item, Attribution) and item.against is None
    )
    # A rival outside the focus has only its strongest attribution.
    counts = {name: len(list_evidence_weights(spec, explanation, name)) for name in attributed_hypotheses}
    hypotheses = [name for name, count in counts.items() if count == max(counts.values())]
    if hypotheses and spec.mode == "exclusive" and len(spec.hypotheses) == 2:
        hypotheses = [spec.decision.positive if spec.decision else hypotheses[0]]
    return [*(name for name in hypotheses if name not in withheld_hypotheses), None]
