"""Auscultation sites, and their parsing from user input and file names."""

import re
from collections import Counter
from collections.abc import Sequence
from copy import replace
from pathlib import PurePath

from argxai.schema.case import Recording
from argxai.schema.errors import CaseError

SITES = ("AV", "PV", "Erb", "TV", "MV")  # in the order of an examination
STANDARD_SITES = ("AV", "PV", "TV", "MV")

_SITE_ALIASES = {
    "AV": ("av", "aor", "aortic"),
    "PV": ("pv", "pul", "pulmonary", "pulmonic"),
    "Erb": ("erb",),
    "TV": ("tv", "tri", "tricuspid"),
    "MV": ("mv", "mit", "mitral", "apex"),
}
_SITE_BY_ALIAS = {alias: site for site, aliases in _SITE_ALIASES.items() for alias in aliases}
_SITE_SUFFIX_PATTERN = re.compile(rf"(?:^|[_ -])({'|'.join(_SITE_BY_ALIAS)})(?:[_ -]\d+| ?\(\d+\))?$", re.IGNORECASE)
_POSTURE_SUFFIX_PATTERN = re.compile(r"_(sup|supine|sit|sitting|standing)$")


def split_site_suffix(file_name: str) -> tuple[str, str | None]:
    """Split a file name into a prefix and a site.

    Args:
        file_name: A name such as `17_AV_2.wav`, the second aortic recording of patient 17.

    Returns:
        The stem without its site suffix, and the site; or the full stem and None if there is no such suffix.
    """
    stem = PurePath(file_name).stem.strip()
    match = _SITE_SUFFIX_PATTERN.search(stem)
    return (stem[: match.start()], _SITE_BY_ALIAS[match[1].casefold()]) if match else (stem, None)


def get_patient_name(file_name: str) -> str:
    """Return the part of a file name that one patient's recordings share.

    Args:
        file_name: A name such as `p17_AV.wav`.
    """
    return split_site_suffix(file_name)[0]


def resolve_site(file_name: str, explicit_site: str | None = None) -> str | None:
    """Determine the auscultation site of a recording.

    Args:
        file_name: Its suffix determines the site if `explicit_site` is empty.
        explicit_site: A site, an alias such as "mitral", or "unknown"; case-insensitive.

    Returns:
        One of `SITES`, or None if the site is unknown.

    Raises:
        CaseError: If `explicit_site` is not a valid site.
    """
    alias = (explicit_site or "").strip().casefold()
    if not alias:
        return split_site_suffix(file_name)[1]
    if alias != "unknown" and alias not in _SITE_BY_ALIAS:
        raise CaseError(
            f"'{explicit_site}' is not a valid site.", field="site", cure=f"Use {', '.join(SITES)} or unknown."
        )
    return _SITE_BY_ALIAS.get(alias)


def encode_site(site: str | None) -> int:
    """Return the network's integer code of a site: its 1-based index in `SITES`, or 0 if it is unknown.

    Args:
        site: One of `SITES`, or None.
    """
    return SITES.index(site) + 1 if site else 0


def _get_patient_key(file_name: str) -> str:
    """Return the file name's prefix, independent of letter case, separators and a trailing posture."""
    normalized_prefix = re.sub(r"[\s_-]+", "_", get_patient_name(file_name).casefold()).strip("_")
    return _POSTURE_SUFFIX_PATTERN.sub("", normalized_prefix)


def check_single_patient(recordings: Sequence[Recording]) -> None:
    """Reject recordings whose file names have different prefixes before their sites.

    Args:
        recordings: Heart sounds. Those with an explicit site, or without a site in the name, are not compared.

    Raises:
        CaseError: If two prefixes differ.
    """
    file_names = [item.name for item in recordings if not item.site and split_site_suffix(item.name)[1]]
    for file_name in file_names[1:]:
        if _get_patient_key(file_name) != _get_patient_key(file_names[0]):
            raise CaseError(
                f"The file names '{file_names[0]}' and '{file_name}' indicate two patients.",
                field="file",
                cure="Pass one patient's recordings, named as in p17_AV, p17_AV_2 and p17_MV, or pass their sites.",
            )


def anonymize_recordings(recordings: Sequence[Recording]) -> tuple[Recording, ...]:
    """Return the recordings under names such as `recording1_AV`, because a file name may identify the patient.

    Args:
        recordings: Heart sounds. Each keeps the site in its name, and names that shared a prefix still share one.
    """
    prefix_numbers, name_counts = dict[str, int](), Counter[str]()
    renamed_recordings = []
    for recording in recordings:
        prefix, site = _get_patient_key(recording.name), split_site_suffix(recording.name)[1]
        name = f"recording{prefix_numbers.setdefault(prefix, len(prefix_numbers) + 1)}" + (f"_{site}" if site else "")
        name_counts[name] += 1
        suffix = f"_{name_counts[name]}" if name_counts[name] > 1 else ""
        renamed_recordings.append(replace(recording, name=name + suffix))
    return tuple(renamed_recordings)
