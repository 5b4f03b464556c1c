"""Give a pack that was trained on the standard ECG labels the findings, rules and phrases of the `ecg` pack."""

from importlib.resources import files
from typing import NamedTuple

from argxai.io.documents import read_document
from argxai.io.resources import get_resource_directory
from argxai.modalities.series.label_tables import NORMAL_LABEL, PTBXL_SUPERCLASSES
from argxai.schema.phrases import Phrases
from argxai.schema.spec import PackSpec

BUILTIN_ECG_PACK_DIRECTORY = get_resource_directory("knowledge") / "packs" / "ecg"


class EcgKnowledge(NamedTuple):
    """A trained pack's specification, with its phrases by language and the content of its `rules.yaml`, if any."""

    spec: PackSpec
    phrases: dict[str, Phrases]
    rules: bytes | None


def add_ecg_knowledge(spec: PackSpec) -> EcgKnowledge | None:
    """Return `spec` with as much of the `ecg` pack's knowledge as its labels allow, or None if they are not standard.

    The criteria and the cardiologist's wording need every label. A subset gets the labels' names and the infarct alert.

    Args:
        spec: The specification of a newly trained series pack.
    """
    builtin_spec = read_document(BUILTIN_ECG_PACK_DIRECTORY / "pack.yaml", PackSpec)
    labels = set(spec.hypothesis_ids)
    is_standard = labels <= set(builtin_spec.hypothesis_ids) and not labels.isdisjoint(PTBXL_SUPERCLASSES)
    if not (is_standard and spec.model.options.get("rate")):
        return None
    phrases = {
        path.stem: read_document(path, Phrases) for path in sorted(BUILTIN_ECG_PACK_DIRECTORY.glob("phrases/*.yaml"))
    }
    if labels != set(builtin_spec.hypothesis_ids) or spec.mode != builtin_spec.mode:
        return EcgKnowledge(
            _update_spec(spec, findings=[builtin_spec.finding_by_id["age"]]),
            {lang: _select_phrases(language_phrases, spec) for lang, language_phrases in phrases.items()},
            files(__package__).joinpath("infarct_rules.yaml").read_bytes() if "MI" in labels else None,
        )
    hypotheses = [
        builtin_spec.hypothesis_by_id[label.id].model_copy(
            update={"accept_at": label.accept_at, "reject_at": label.reject_at}
        )
        for label in spec.hypotheses
    ]
    copied_fields = {key: getattr(builtin_spec, key) for key in ("family", "explainers", "findings", "measurements")}
    rules = (BUILTIN_ECG_PACK_DIRECTORY / "rules.yaml").read_bytes()
    return EcgKnowledge(_update_spec(spec, hypotheses=hypotheses, **copied_fields), phrases, rules)


def _update_spec(spec: PackSpec, **fields: object) -> PackSpec:
    return PackSpec.model_validate({name: getattr(spec, name) for name in spec.model_fields_set} | fields)


def _select_phrases(phrases: Phrases, spec: PackSpec) -> Phrases:
    """Return the phrases of a pack with some of the labels. Its normal label describes the waveform alone."""
    hypotheses = {label: phrases.hypotheses[label] for label in spec.hypothesis_ids}
    if NORMAL_LABEL in hypotheses:
        hypotheses[NORMAL_LABEL] = hypotheses[NORMAL_LABEL].model_copy(
            update={"patient": phrases.words["normal_shape"]}
        )
    rhythm_note = "" if "AF" in hypotheses else f"{phrases.words['rhythm_not_assessed']} "
    caveats = {key: rhythm_note + getattr(phrases, key) for key in ("caveat", "brief_caveat", "patient_caveat")}
    return phrases.model_copy(
        update={"hypotheses": hypotheses, "findings": {"age": phrases.findings["age"]}, "groups": {}, **caveats}
    )
