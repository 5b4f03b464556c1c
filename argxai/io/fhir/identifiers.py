"""The URNs and ids under which a pack appears in FHIR resources."""

from argxai.schema.spec import PackSpec


def build_urn(*segments: str) -> str:
    """Return a URN in argxai's namespace.

    Args:
        *segments: The segments after `urn:argxai`.
    """
    return ":".join(("urn:argxai", *segments))


def build_questionnaire_url(spec: PackSpec) -> str:
    """Return the canonical `url` of the pack's Questionnaire, which does not depend on the server.

    Args:
        spec: The specification of a findings pack.
    """
    return build_urn("questionnaire", spec.id)


def build_resource_id(spec: PackSpec) -> str:
    """Return the pack's id as a FHIR id, which has no underscores and at most 64 characters.

    Args:
        spec: The specification of a findings pack.
    """
    return spec.id.replace("_", "-")[:64]


def shorten_reference(reference: str) -> str:
    """Return `Type/id` for a relative or absolute reference, and a URN unchanged. Any version is removed.

    Args:
        reference: A literal reference or a canonical URL.
    """
    return "/".join(reference.partition("|")[0].partition("/_history/")[0].split("/")[-2:])
