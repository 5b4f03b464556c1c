"""Compute a saved explanation again from its request, and compare the two."""

import os
from collections.abc import Iterator, Mapping
from copy import replace
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from argxai.audit.differences import Difference, iter_differences
from argxai.io.documents import parse_document, read_bytes, validate_document
from argxai.pack import Pack, load_pack
from argxai.packs.loading import shipped_packs
from argxai.packs.request_record import hash_recordings
from argxai.schema.base import SOFTWARE_VERSION
from argxai.schema.case import Case
from argxai.schema.errors import ArgxaiError, CaseError, OptionError
from argxai.schema.explanation import Explanation
from argxai.schema.request import ExplanationRequest

# These say what produced the answer, or were added to it later. They are causes of a difference, and not differences.
_PROVENANCE_FIELDS: dict[str, Any] = {"pack": {"version"}, "wording": {"templates"}, "software": True, "row_data": True}
_EXCLUDED_FIELDS = _PROVENANCE_FIELDS | {"linked": {"__all__": _PROVENANCE_FIELDS}}
_READING_ORDER = ("verdict", "verdicts", "alerts", "text", "prediction")  # differences in these are listed first


@dataclass(frozen=True)
class Verification:
    """The result of replaying an explanation.

    Attributes:
        differences: The values that differ, with those of the verdict, the alerts and the text first.
        causes: What has changed since the explanation was made, as sentences. There may be some without a difference.
    """

    differences: list[Difference]
    causes: list[str]

    @property
    def is_reproduced(self) -> bool:
        """Whether the replay gives the same answer."""
        return not self.differences


def read_saved_explanation(path: Path) -> Explanation:
    """Return the explanation in a file, which may be a REST response with `renderings`.

    Args:
        path: A JSON file.

    Raises:
        CaseError: If the file holds no valid explanation.
    """
    document = parse_document(read_bytes(path), path.name)
    if isinstance(document, dict) and "explanation" in document:
        raise CaseError(f"{path.name} holds the answer to a dialogue move.", cure="Save its `explanation` field alone.")
    if isinstance(document, dict):
        document.pop("renderings", None)
    return validate_document(document, Explanation)


def verify(
    explanation: Explanation | str | os.PathLike[str], pack: Pack | None = None, case: Case | None = None
) -> Verification:
    """Replay an explanation from its `request`, and report what differs and why.

    Args:
        explanation: The explanation, or the path of its JSON file.
        pack: The pack to replay it with. By default, the shipped pack that the explanation names.
        case: Supplies the recordings, if there were any: the case as `Pack.read` and `Pack.attach` return it.

    Returns:
        The differences and their causes.

    Raises:
        CaseError: If the explanation is invalid, or has no `request`.
        OptionError: If `pack` is missing or is another pack, or `case` lacks the recordings.

    Examples:
        >>> verify(load_pack("tloc").explain({"sweating": "yes"})).is_reproduced
        True
    """
    saved = explanation if isinstance(explanation, Explanation) else read_saved_explanation(Path(explanation))
    if (request := saved.request) is None:
        hint = "Only an explanation from this release or a later one can be verified, and no study stimulus."
        raise CaseError("The explanation has no request to replay.", field="request", cure=hint)
    pack = pack or load_pack(find_shipped_pack(saved))
    if pack.spec.id != saved.pack.id:
        raise OptionError(f"The explanation is of pack '{saved.pack.id}', not '{pack.spec.id}'.", field="pack")
    case = case or Case()
    given_digests = hash_recordings(case)
    for link_name in dict.fromkeys(digest.link for digest in request.recordings):
        if all(digest.link != link_name for digest in given_digests):
            raise OptionError(
                f"The explanation holds only a hash of its recordings for pack '{link_name or pack.spec.id}'.",
                cure=f"Give the files with {f'--with {link_name}=FILE' if link_name else '--recording FILE'}.",
            )
    causes = list(_iter_causes(saved, pack))
    if given_digests != request.recordings:
        causes.append("The recordings are not those that were explained, or were read with another rate, unit or site.")
    try:
        replayed = _replay_request(pack, request, case)
    except ArgxaiError as error:  # such as a finding that the pack no longer has
        return Verification([Difference("request", "an answer", f"an error: {error}")], causes)
    saved_document, replayed_document = (
        dict.fromkeys(_READING_ORDER) | item.model_dump(mode="json", exclude=_EXCLUDED_FIELDS)
        for item in (saved, replayed)
    )
    differences = list(iter_differences(saved_document, replayed_document))
    if differences and not causes:
        causes.append("The pack, the templates and the software are unchanged, so the file was probably edited.")
    return Verification(differences, causes)


def find_shipped_pack(explanation: Explanation) -> str:
    """Return the name of the shipped pack that gave an explanation. The id in a file is never read as a path.

    Args:
        explanation: Names its pack.

    Raises:
        OptionError: If that pack is not shipped.
    """
    if explanation.pack.id not in shipped_packs():
        message = f"The explanation is of pack '{explanation.pack.id[:100]}', which is not shipped."
        raise OptionError(message, field="pack", cure="Give its directory with --pack.")
    return explanation.pack.id


def _iter_causes(saved: Explanation, pack: Pack) -> Iterator[str]:
    if saved.software and saved.software.version != SOFTWARE_VERSION:
        yield f"It was made by argxai {saved.software.version}, and this is {SOFTWARE_VERSION}."
    if saved.pack.version != pack.version:
        yield f"Pack '{pack.spec.id}' had version {saved.pack.version}, and now has {pack.version}."
    if saved.wording.templates != (version := pack.verbalizer.repository.version):
        yield f"The templates of '{pack.spec.id}' had version {saved.wording.templates}, and now have {version}."
    for name, linked_explanation in saved.linked.items():
        if name in pack.spec.links:
            yield from _iter_causes(linked_explanation, pack.get_linked(name))


def _replay_request(pack: Pack, request: ExplanationRequest, recorded_case: Case) -> Explanation:
    def read_case(owner: Pack, findings: Mapping[str, Any], source: Case | None) -> Case:
        return replace(owner.findings_reader.read_case(findings), recordings=source.recordings if source else ())

    linked_cases = {
        name: read_case(pack.get_linked(name), findings, recorded_case.linked.get(name))
        for name, findings in request.linked.items()
    }
    case = replace(read_case(pack, request.findings, recorded_case), linked=linked_cases, record=request.record)
    options = {
        name: value for name, value in request if name not in ("findings", "linked", "record", "recordings", "changes")
    }
    return (
        pack.what_if(case, request.changes, **options).explanation if request.changes else pack.explain(case, **options)
    )
