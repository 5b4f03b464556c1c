"""Find a model's leads among the columns of a raw signal."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from argxai.modalities.series.leads import CHEST_LEADS, LIMB_LEADS, STANDARD_LEADS, normalize_lead_name
from argxai.schema.errors import CaseError

if TYPE_CHECKING:
    from argxai.modalities.series.signal_format import RawSignal, SeriesFormat

INDEPENDENT_LEADS = ("I", "II", *CHEST_LEADS)


def select_leads(raw_signal: RawSignal, signal_format: SeriesFormat) -> RawSignal:
    """Return the signal with only the model's leads, under their standard names.

    If an ECG lacks limb leads but has at least two, those that it has are retained, so that the others can be derived.

    Args:
        raw_signal: The signal as read from its file.
        signal_format: Supplies the leads.

    Raises:
        CaseError: If a lead is missing or duplicated.
    """
    if raw_signal.leads is None:
        raw_signal = _name_columns(raw_signal, signal_format)
    values, file_leads = np.asarray(raw_signal.values, dtype=np.float64), raw_signal.leads or ()
    if len(signal_format.leads) == 1 == len(file_leads) and not signal_format.rate:
        return replace(raw_signal, values=values, leads=signal_format.leads)
    normalized_names = [normalize_lead_name(lead).casefold() for lead in file_leads]
    leads = [lead for lead in signal_format.leads if lead.casefold() in normalized_names]
    missing_leads = [lead for lead in signal_format.leads if lead not in leads]
    limb_leads = [lead for lead in LIMB_LEADS if lead.casefold() in normalized_names]
    if signal_format.rate and len(limb_leads) >= 2 and not set(missing_leads).isdisjoint(LIMB_LEADS):
        leads = list(dict.fromkeys([*limb_leads, *leads]))
        missing_leads = [lead for lead in missing_leads if lead not in LIMB_LEADS]
    if missing_leads:
        # Other headings are not quoted, because a title with a patient's name can be taken for them.
        standard_leads = [lead for lead in STANDARD_LEADS if lead.casefold() in normalized_names]
        raise CaseError(
            f"{raw_signal.name} lacks lead {', '.join(missing_leads)}.",
            field="file",
            cure=f"Standard leads among its {len(file_leads)} named channels: {', '.join(standard_leads) or 'none'}.",
        )
    if duplicate_leads := [lead for lead in leads if normalized_names.count(lead.casefold()) > 1]:
        raise CaseError(
            f"{raw_signal.name} has lead {duplicate_leads[0]} twice.", field="file", cure="Remove the duplicate lead."
        )
    column_indices = [normalized_names.index(lead.casefold()) for lead in leads]
    units = raw_signal.units and tuple(raw_signal.units[column_index] for column_index in column_indices)
    return replace(raw_signal, values=values[:, column_indices], leads=tuple(leads), units=units)


def _name_columns(raw_signal: RawSignal, signal_format: SeriesFormat) -> RawSignal:
    """Return an unnamed signal with the model's leads in order, or with the eight independent leads of twelve.

    Raises:
        CaseError: If neither axis has the length of such a set of leads.
    """
    values, leads = raw_signal.values, signal_format.leads
    takes_twelve_leads = signal_format.rate and set(leads) == set(STANDARD_LEADS)
    is_eight_lead = takes_twelve_leads and len(leads) not in values.shape and len(INDEPENDENT_LEADS) in values.shape
    leads = INDEPENDENT_LEADS if is_eight_lead else leads
    hint = f"Give {', '.join(signal_format.leads)}, in this order or under these names."
    if len(leads) not in values.shape:
        raise CaseError(
            f"{raw_signal.name} has shape {values.shape}, but the model requires {len(leads)} lead(s).",
            field="file",
            cure=hint,
        )
    values = np.asarray(values if values.shape[1] == len(leads) else values.T, dtype=np.float64)
    if is_eight_lead and np.isfinite(values).all():
        for first, second, third in (values.T[index : index + 3] for index in range(len(leads) - 2)):
            if np.std(second - first - third) < 0.02 * np.std(third):
                raise CaseError(
                    f"{raw_signal.name} has 8 unnamed leads that include I, II and III, so they are not "
                    f"{', '.join(leads)}.",
                    field="file",
                    cure=hint,
                )
    return replace(raw_signal, values=values, leads=leads)
