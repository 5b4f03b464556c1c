"""Build explainer contexts directly, so that an explainer can be tested without the pipeline."""

from argxai.explainers.base import ExplainerContext
from argxai.schema.base import round_for_output
from argxai.schema.case import Case


def build_explainer_context(spec, model, findings, *, focus=1, method=None):
    """Return a context with the `focus` most probable hypotheses in focus, and all but the top one as rivals."""
    case = Case(dict(findings))
    hypothesis_probabilities = zip(spec.hypothesis_ids, map(round_for_output, model.predict([case])[0]), strict=True)
    probabilities = dict(sorted(hypothesis_probabilities, key=lambda item: (-item[1], item[0])))
    ranked_hypotheses = tuple(probabilities)
    return ExplainerContext(
        spec, model, case, probabilities, ranked_hypotheses[:focus], ranked_hypotheses[1:], method=method
    )


class RowModelWrapper:
    """A wrapper that exposes only the `RowModel` protocol, like a third-party model."""

    def __init__(self, model):
        self.columns, self.predict = model.columns, model.predict
        self.predict_rows, self.sample_rows = model.predict_rows, model.sample_rows
