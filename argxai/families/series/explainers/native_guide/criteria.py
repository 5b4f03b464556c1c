"""The waves and measurements that define a label, which the search and the wording prefer."""

from typing import NamedTuple


class LabelCriteria(NamedTuple):
    """What a cardiologist reads a label from. Effect codes are in descending order of relevance.

    Attributes:
        waves: Consecutive names of `WAVE_NAMES`.
        removal_effects: The codes of the effects that argue against the label.
        addition_effects: The codes of the effects that argue for it.
    """

    waves: tuple[str, ...] = ()
    removal_effects: tuple[str, ...] = ()
    addition_effects: tuple[str, ...] = ()


# The ventricles are activated abnormally as a whole, so a change to single leads would not be physiological.
WIDE_QRS_LABELS = frozenset({"LBBB", "RBBB", "WPW", "PACE"})

_INFARCT = LabelCriteria(
    ("QRS",),
    ("q_absent", "q_smaller", "r_present", "r_larger"),
    ("q_present", "q_larger", "r_absent", "r_smaller"),
)
CRITERIA_BY_LABEL = {
    **dict.fromkeys(("MI", "AMI", "IMI", "LMI"), _INFARCT),
    "STTC": LabelCriteria(
        ("ST", "T"),
        ("t_upright", "st_isoelectric", "t_taller", "st_higher"),
        ("t_inverted", "st_lower", "t_flat", "t_smaller"),
    ),
    "HYP": LabelCriteria(("QRS",), ("r_smaller", "s_smaller"), ("r_larger", "s_larger")),
    "CD": LabelCriteria(
        ("QRS",),
        ("qrs_shorter", "axis", "r_prime_absent", "pr_shorter"),
        ("qrs_longer", "axis", "r_prime_present", "pr_longer"),
    ),
    "LBBB": LabelCriteria(("QRS", "ST", "T"), ("qrs_shorter",), ("qrs_longer",)),
    "RBBB": LabelCriteria(("QRS", "ST", "T"), ("qrs_shorter", "r_prime_absent"), ("qrs_longer", "r_prime_present")),
    "WPW": LabelCriteria((), ("pr_longer", "qrs_shorter"), ("pr_shorter", "qrs_longer")),
    "PACE": LabelCriteria((), ("pacing_absent", "qrs_shorter"), ("qrs_longer",)),
    "PVC": LabelCriteria((), ("wide_beats_absent", "ectopic_beats_absent"), ("wide_beats_present",)),
    "PAC": LabelCriteria((), ("premature_beats_absent", "ectopic_beats_absent"), ("premature_beats_present",)),
    "IAVB": LabelCriteria((), ("pr_shorter",), ("pr_longer",)),
}
