"""The typed details of the model-agnostic evidence."""

from argxai.schema.details import EvidenceDetails


class OutOfRangeDetails(EvidenceDetails):
    """The details of the doubt `out_of_range`."""

    seen: dict[str, list[float]]  # the low and high bound of the training range, by finding id
