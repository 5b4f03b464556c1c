"""Optional output of the paper's control models for a recording. It supports no argument."""

from collections.abc import Iterator

from argxai.explainers.base import ExplainerContext
from argxai.families.diagramnet.details import (
    ControlDetails,
    ControlView,
)
from argxai.families.diagramnet.explainers.abduction import get_diagnosable_analysis
from argxai.families.diagramnet.model import AbductiveModel, get_case_samples
from argxai.modalities.audio.reader import SAMPLE_RATE
from argxai.protocols import Explainer
from argxai.schema.base import round_for_output
from argxai.schema.evidence import Background, Evidence

CONTROL_MODEL_BY_VIEW = {"base": "base", "spectrogram": "spectrogram", "time": "spectrogram"}


def collect_evidence(context: ExplainerContext, view: ControlView | None = None) -> Iterator[Evidence]:
    """Yield the prediction and saliency of the control model that `view` selects.

    Args:
        context: The pack specification, model, case and prediction to explain.
        view: "base" for the base CNN's prediction, "spectrogram" or "time" for the spectrogram CNN's Grad-CAM, or None
            for no evidence.
    """
    if view is None or get_diagnosable_analysis(context) is None:
        return
    result = context.needs(AbductiveModel).run_control_model(CONTROL_MODEL_BY_VIEW[view], context.case)
    details = ControlDetails(view=view, probability=round_for_output(result.probability))
    if view != "base":
        saliency = result.time_saliency
        step_seconds = len(get_case_samples(context.case)) / SAMPLE_RATE / len(saliency)
        details.peak_s = round_for_output((saliency.argmax() + 0.5) * step_seconds)
        details.time_saliency = saliency.astype(float).round(3).tolist()
    yield Background(hypothesis=result.top_hypothesis, topic="control", details=details.to_dict())


EXPLAINER = Explainer(collect_evidence, requires=AbductiveModel, evidence_kinds=())
