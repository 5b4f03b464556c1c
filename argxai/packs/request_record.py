"""Record a case and its options in an explanation, in the form in which a caller can send them again."""

import hashlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from pydantic_core import to_jsonable_python

from argxai.options import ExplainOptions
from argxai.schema.case import Case, Recording
from argxai.schema.request import ExplanationRequest, RecordingDigest


def serialize_findings(case: Case) -> dict[str, Any]:
    """Return the findings as a case file gives them, with raw numbers and with the reports of named sources.

    Args:
        case: The case as the caller gave it.
    """
    return (
        case.findings
        | case.measurements
        | {
            name: [
                {"source": report.source, "value": report.value if report.measurement is None else report.measurement}
                | ({} if report.rank is None else {"rank": report.rank})
                for report in reports
            ]
            for name, reports in case.reports.items()
        }
    )


def hash_recordings(case: Case) -> list[RecordingDigest]:
    """Return a digest of each recording of the case and of its linked cases.

    Args:
        case: The case as the caller gave it.
    """
    return [
        RecordingDigest(sha256=_hash_recording(recording), link=link_name)
        for link_name, part in ((None, case), *case.linked.items())
        for recording in part.recordings
    ]


def _hash_recording(recording: Recording) -> str:
    original = recording.native or recording  # resampling could round differently on another machine
    digest = hashlib.sha256(
        repr((original.samples.shape, original.rate and float(original.rate), recording.site)).encode()
    )
    digest.update(np.ascontiguousarray(original.samples, "<f4").tobytes())
    return digest.hexdigest()


def record_request(
    case: Case, analysis_options: ExplainOptions, wording_options: ExplainOptions, changes: Mapping[str, object]
) -> ExplanationRequest:
    """Return the request that reproduces an explanation.

    Args:
        case: The case as the caller gave it.
        analysis_options: The options with which it was evaluated.
        wording_options: Supplies the style, the language and the audience.
        changes: Those of a `what-if` move, as the caller gave them.
    """
    outside = []
    if analysis_options.outside:
        from argxai.explainers.external.dispatch import serialize_external_explanation

        outside = list(map(serialize_external_explanation, analysis_options.outside))
    return ExplanationRequest.model_construct(
        findings=serialize_findings(case),
        linked={name: serialize_findings(linked_case) for name, linked_case in case.linked.items()},
        record=case.record,
        recordings=hash_recordings(case),
        changes=to_jsonable_python(changes, inf_nan_mode="null", fallback=str),
        style=wording_options.style,
        lang=wording_options.lang,
        audience=wording_options.audience,
        target=analysis_options.target,
        method=analysis_options.method,
        options=to_jsonable_python(analysis_options.options),
        outside=outside,
        challenges=analysis_options.challenges,
    )
