"""ECG lead names, and the linear dependencies between leads."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

LIMB_LEADS = ("I", "II", "III", "aVR", "aVL", "aVF")
CHEST_LEADS = ("V1", "V2", "V3", "V4", "V5", "V6")
STANDARD_LEADS = LIMB_LEADS + CHEST_LEADS

# By Einthoven's and Goldberger's equations, the six limb leads are projections of one vector in the frontal plane.
# These are its two components: lead I with aVF held constant, and aVF with lead I held constant.
_LATERAL_COMPONENT = (1.0, 0.5, -0.5, -0.75, 0.75, 0.0)
_INFERIOR_COMPONENT = (0.0, 1.0, 1.0, -0.5, -0.5, 1.0)

# HL7's `MDC_ECG_LEAD_I`, EDF's `ECG I` and `I-Ref`, the French `DI`, and DICOM's `Lead I (Einthoven)`.
_LEAD_AFFIX_PATTERN = re.compile(r"^(?:(?:mdc|e[ck]g|lead)[\s_:-]*)+|^d(?=i+$)|-ref$|\s*\(einthoven\)$", re.IGNORECASE)


def normalize_lead_name(lead_name: str) -> str:
    """Return the standard spelling of a lead name, or the stripped name if it is not a standard lead.

    Args:
        lead_name: For example `AVR`, `Lead avr` or `ECG aVR`, which all become `aVR`.
    """
    unprefixed_name = _LEAD_AFFIX_PATTERN.sub("", lead_name.strip()).casefold()
    return next((lead for lead in STANDARD_LEADS if lead.casefold() == unprefixed_name), lead_name.strip())


@dataclass(frozen=True)
class LeadAxes:
    """The linearly independent axes along which a recording can be perturbed.

    Attributes:
        rows: For each axis, the index of the lead that measures it.
        mixing: Shape (lead_count, axis_count). Column `k` is the effect of axis `k` on every lead.
        names: For each axis, the leads that it affects most, by which a cardiologist identifies it.
    """

    rows: list[int]
    mixing: NDArray[np.float32]
    names: list[tuple[str, ...]]

    def group_by_territory(self) -> list[list[int]]:
        """Return groups of axis indices, with the chest leads paired as septal, anterior and lateral."""
        groups: dict[str, list[int]] = {}
        for axis_index, (lead_name, *_) in enumerate(self.names):
            groups.setdefault(
                CHEST_LEADS[CHEST_LEADS.index(lead_name) // 2 * 2] if lead_name in CHEST_LEADS else lead_name, []
            ).append(axis_index)
        return list(groups.values())


def compute_lead_axes(leads: Sequence[str], tie_limb_leads: bool = True) -> LeadAxes:
    """Return one axis per lead, except that a complete set of limb leads has two axes.

    Args:
        leads: Standard lead names, in the row order of the signal.
        tie_limb_leads: If False, every limb lead is treated as independent.
    """
    has_tied_limb_leads = tie_limb_leads and set(LIMB_LEADS) <= set(leads)
    independent_indices = [
        lead_index for lead_index, lead in enumerate(leads) if not (has_tied_limb_leads and lead in LIMB_LEADS)
    ]
    mixing = np.eye(len(leads), dtype=np.float32)[:, independent_indices]
    axis_names: list[tuple[str, ...]] = [(leads[lead_index],) for lead_index in independent_indices]
    if not has_tied_limb_leads:
        return LeadAxes(independent_indices, mixing, axis_names)
    frontal_mixing = np.zeros((len(leads), 2), dtype=np.float32)
    frontal_mixing[[leads.index(lead) for lead in LIMB_LEADS]] = np.transpose([_LATERAL_COMPONENT, _INFERIOR_COMPONENT])
    lead_indices = [leads.index("I"), leads.index("aVF"), *independent_indices]
    return LeadAxes(
        lead_indices, np.hstack([frontal_mixing, mixing]), [("I", "aVL"), ("II", "III", "aVF"), *axis_names]
    )


def compute_einthoven_error(signal: NDArray[np.float32], leads: Sequence[str]) -> float:
    """Return the largest 99th-percentile residual of a limb lead against its value derived from I and aVF.

    The result has the unit of `signal`, and is 0 unless all six limb leads are present.

    Args:
        signal: Shape (lead_count, sample_count).
        leads: Standard lead names, in the row order of `signal`.
    """
    axes = compute_lead_axes(leads)
    centred_signal = signal - signal.mean(axis=1, keepdims=True)
    return float(np.quantile(np.abs(centred_signal - axes.mixing @ centred_signal[axes.rows]), 0.99, axis=1).max())
