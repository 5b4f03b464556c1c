"""The packs on which the conformance suite is tested, and mutations of their explainers."""

from copy import replace
from functools import cache

import argxai
from support.black_box import fit_pipeline, simulate_patient_frame


@cache
def load_test_pack(name):
    """Return a built-in pack, or a wrapped scikit-learn model for "logistic" and "forest"."""
    if name in argxai.shipped_packs():
        return argxai.load_pack(name)
    table, labels = simulate_patient_frame()
    return argxai.wrap(fit_pipeline(name), table, labels=labels)


def mutate_explainer(pack, name, transform_evidence):
    """Return a pack in which explainer `name` yields `transform_evidence(evidence_list, context)`."""
    configured = pack.explainers[name]

    def collect_evidence(context, **options):
        return transform_evidence(list(configured.explainer.collect_evidence(context, **options)), context)

    explainer = replace(configured.explainer, collect_evidence=collect_evidence)
    return pack.replace_explainers({**pack.explainers, name: replace(configured, explainer=explainer)})
