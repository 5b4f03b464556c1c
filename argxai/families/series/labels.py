"""The standard ECG labels, and the selection of the labels that the series explainers explain."""

from argxai.explainers.base import ExplainerContext
from argxai.modalities.series.signal_format import SeriesFormat
from argxai.schema.spec import PackSpec

# In descending order of clinical priority. A hypothesis has one of these meanings if its id or an alias matches.
STANDARD_ECG_LABELS = (
    *("AF", "AFL", "AMI", "IMI", "LMI", "MI", "WPW", "PACE", "LBBB", "RBBB"),
    *("STTC", "HYP", "IAVB", "CD", "PVC", "PAC", "STACH", "SBRAD", "NORM"),
)


def get_standard_labels(spec: PackSpec) -> dict[str, str]:
    """Return the standard ECG label by id, for each hypothesis that has one.

    Args:
        spec: The specification of a series pack. Only a pack of ECG recordings has standard labels.
    """
    if not SeriesFormat.from_spec(spec).rate:
        return {}
    return {
        hypothesis.id: name.upper()
        for hypothesis in spec.hypotheses
        for name in (*hypothesis.aliases, hypothesis.id)
        if name.upper() in STANDARD_ECG_LABELS
    }


def select_explained_hypotheses(context: ExplainerContext) -> list[str]:
    """Return the hypotheses to explain: the target, the accepted and then the undecided ones, each by priority.

    A label at or below its `reject_at` is omitted, unless it is the target or there is no other. A label whose more
    specific child is accepted comes after the other accepted ones.

    Args:
        context: The pack specification, model, case and prediction to explain.
    """
    if context.spec.mode != "multilabel":
        return list(context.focus)
    probabilities = context.probabilities
    priorities = {name: STANDARD_ECG_LABELS.index(label) for name, label in get_standard_labels(context.spec).items()}
    rejected_labels = {
        label
        for label, cutoffs in context.spec.cutoffs.items()
        if probabilities[label] < cutoffs.accept_at and probabilities[label] <= (cutoffs.reject_at or cutoffs.accept_at)
    }
    open_labels = [label for label in probabilities if label in context.focus and label not in rejected_labels]
    accepted_labels = set(filter(context.is_predicted, open_labels))
    covered_parents = {context.spec.implied_labels.get(label) for label in accepted_labels}

    def get_sort_key(label: str) -> tuple[bool, bool, int]:
        if label not in accepted_labels:
            return True, False, 0
        return False, label in covered_parents, priorities.get(label, 0)

    targets = [context.target] if context.target else []
    return list(dict.fromkeys([*targets, *sorted(open_labels, key=get_sort_key)])) or [context.top]
