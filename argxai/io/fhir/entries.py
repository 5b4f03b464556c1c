"""Flatten a Bundle into its resources, and resolve the references between them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from argxai.io.fhir.elements import ID_PATTERN
from argxai.io.fhir.identifiers import shorten_reference
from argxai.schema.errors import CaseError
from argxai.schema.records import UnreadReason

_ID_PATTERN = re.compile(ID_PATTERN)


@dataclass(slots=True, eq=False)
class BundleEntry:
    """One resource, and what became of it."""

    resource: dict[str, Any]
    full_url: str = ""
    is_used: bool = False
    unread_reason: UnreadReason | None = None

    @property
    def resource_type(self) -> str:
        """The `resourceType`, or an empty string if there is none."""
        return str(self.resource.get("resourceType") or "")

    @property
    def reference(self) -> str:
        """`Type/id`, or the type alone if the resource has no valid id."""
        resource_id = str(self.resource.get("id", ""))
        return f"{self.resource_type}/{resource_id}" if _ID_PATTERN.fullmatch(resource_id) else self.resource_type


def list_objects(node: object) -> list[dict[str, Any]]:
    """Return the objects of a JSON array, or nothing if `node` is not an array.

    Args:
        node: Any JSON value.
    """
    return [item for item in node if isinstance(item, dict)] if isinstance(node, list) else []


def is_failed_outcome(resource: Mapping[str, Any]) -> bool:
    """Return whether a resource is an OperationOutcome that reports an error.

    Args:
        resource: The parsed JSON.
    """
    issues = list_objects(resource.get("issue")) if resource.get("resourceType") == "OperationOutcome" else []
    return any(issue.get("severity") in ("error", "fatal") for issue in issues)


class BundleContents:
    """The resources of a Bundle and of the Bundles in it, such as the search results of a batch."""

    def __init__(self, bundle: Mapping[str, Any]) -> None:
        """Collect the entries, and mark each older version of a resource as superseded.

        Args:
            bundle: The parsed JSON.

        Raises:
            CaseError: If a Bundle has `implicitRules`, or its `entry` is not an array.
        """
        self.entries: list[BundleEntry] = []
        self.is_partial = False
        bundles = [bundle]
        for current_bundle in bundles:
            if current_bundle.get("implicitRules"):
                message = "The Bundle has implicitRules, which may change the meaning of every resource."
                raise CaseError(message, field="implicitRules", cure="Remove them.")
            if not isinstance(items := current_bundle.get("entry") or [], list):
                raise CaseError("The Bundle's entry must be an array.", field="entry", cure="Correct the Bundle.")
            self.is_partial |= any(link.get("relation") == "next" for link in list_objects(current_bundle.get("link")))
            for item in items:
                entry = _read_entry(item)
                if entry.resource_type == "Bundle" and not entry.unread_reason:
                    bundles.append(entry.resource)
                elif entry.resource_type == "OperationOutcome":
                    self.is_partial |= is_failed_outcome(entry.resource)
                else:
                    self.entries.append(entry)
        self._entry_by_reference: dict[str, BundleEntry] = {}
        for entry in sorted(self.entries, key=_get_version, reverse=True):
            latest_entry = self._entry_by_reference.setdefault(entry.reference, entry)
            is_other_version = "/" in entry.reference and _get_version(entry) != _get_version(latest_entry)
            if is_other_version or (latest_entry is not entry and latest_entry.resource == entry.resource):
                entry.unread_reason = "superseded"
            for url in filter(None, (entry.full_url, str(entry.resource.get("url", "")))):
                self._entry_by_reference.setdefault(url, entry)
                self._entry_by_reference.setdefault(f"{url}|{entry.resource.get('version')}", entry)

    def resolve_reference(self, reference: str, owner: Mapping[str, Any]) -> BundleEntry | None:
        """Return the resource that a literal reference or a canonical URL names, or None if the Bundle lacks it.

        Args:
            reference: For example `Medication/1`, `urn:uuid:…` or `#1`.
            owner: The referring resource, which may contain the other.
        """
        if reference.startswith("#"):
            contained = (item for item in list_objects(owner.get("contained")) if item.get("id") == reference[1:])
            return next(map(BundleEntry, contained), None)
        keys = (reference, reference.partition("|")[0], shorten_reference(reference))
        return next(filter(None, map(self._entry_by_reference.get, keys)), None)


def _read_entry(item: object) -> BundleEntry:
    if not isinstance(item, dict) or not isinstance(item.get("resource", {}), dict):
        return BundleEntry({}, unread_reason="invalid")
    entry = BundleEntry(item.get("resource", {}), str(item.get("fullUrl") or ""))
    if entry.resource and not entry.resource_type:
        entry.unread_reason = "invalid"
    elif item.get("modifierExtension"):
        entry.unread_reason = "modified"
    return entry


def _get_version(entry: BundleEntry) -> int:
    meta = entry.resource.get("meta")
    version_id = str(meta.get("versionId", "")) if isinstance(meta, dict) else ""
    return int(version_id[:18]) if version_id.isascii() and version_id.isdecimal() else 0
