"""Build a study from a design."""

import hashlib
from collections.abc import Mapping, Sequence
from math import prod
from pathlib import Path
from typing import NamedTuple

import numpy as np

from argxai.explainers.attribution import ATTRIBUTION_METHODS
from argxai.io.documents import read_document
from argxai.pack import Pack, load_pack
from argxai.packs.loading import shipped_packs
from argxai.schema.errors import ArgxaiError, LimitError, OptionError, UnknownPack, suggest_name
from argxai.schema.explanation import PackVersion
from argxai.studies.cases import select_cases
from argxai.studies.conditions import build_schedules, cross_factors, resolve_levels
from argxai.studies.design import CONTROL_STYLE, MAX_CASES, Design
from argxai.studies.design_warnings import collect_warnings
from argxai.studies.questionnaire_texts import read_questionnaire_texts, select_items
from argxai.studies.replication import STYLE_PREFIX
from argxai.studies.stimuli import StimulusBuilder
from argxai.studies.study import Arm, Study, StudyCondition, StudyWarning

MAX_RATINGS_PER_RATER = 200
MAX_TOTAL_RATINGS = 5_000


class StudyLimits(NamedTuple):
    """Upper bounds on the size of a design, checked before any case is evaluated."""

    max_cases: int = MAX_CASES
    max_variants: int = 100_000
    max_expensive_steps: int = 20_000  # LIME runs plus rendered figures


class BuiltStudy(NamedTuple):
    """A study and the contents of its media files."""

    study: Study
    media: Mapping[str, bytes]  # by file name


def build_from_file(path: Path) -> BuiltStudy:
    """Read a design file, load the pack that it names and build the study.

    Args:
        path: A YAML or JSON design file. Paths in it are relative to its directory.

    Returns:
        The study and its media files.

    Raises:
        OptionError: If the design is invalid or has no `pack`.
        UnknownPack: If `pack` is neither a shipped pack nor an existing path.
    """
    design, design_directory = read_document(path, Design, OptionError), path.parent
    if design.pack is None:
        raise OptionError(
            f"The design file {path} has no 'pack' key.", field="pack", cure="Add a line such as `pack: tloc`."
        )
    pack_location = (
        design.pack if design.pack.casefold() in shipped_packs() else design_directory / Path(design.pack).expanduser()
    )
    if isinstance(pack_location, Path) and not pack_location.exists():
        message = f"pack '{design.pack}' is not a shipped pack, and the directory {pack_location} does not exist."
        raise UnknownPack(message, field="pack", cure=suggest_name(design.pack, shipped_packs()))
    pack = load_pack(pack_location, templates=design_directory / design.templates if design.templates else None)
    return build(design, pack, design_directory)


def build(
    design: Design, pack: Pack, design_directory: Path | None = None, limits: StudyLimits | None = None
) -> BuiltStudy:
    """Build a study. The same design, pack and templates give byte-identical output.

    Args:
        design: The cases, factors and questionnaire options.
        pack: The pack that predicts and explains the cases.
        design_directory: Base directory of the design's case files. If None, the design must not reference a file.
        limits: Upper bounds on the design's size. None selects the defaults.

    Returns:
        The study and its media files.

    Raises:
        OptionError: If the design has an unknown name or does not suit `pack`.
        LimitError: If the design exceeds `limits`.
        ArgxaiError: If a case cannot be read or explained. The message names the case.
    """
    if design.replication and (pack.modality.has_recordings or pack.spec.mode != "exclusive"):
        raise OptionError(
            (
                "replication requires a pack with input 'findings' and mode 'exclusive', "
                f"got '{pack.spec.input}' and '{pack.spec.mode}'."
            ),
            field="replication",
        )
    levels = resolve_levels(design, pack.spec.figure is not None)
    _check_size(design, levels, limits or StudyLimits())
    _check_names(design, pack, levels)
    texts_by_language = {lang: read_questionnaire_texts(design, pack, lang) for lang in levels["lang"]}
    items, condition_groups = select_items(design, texts_by_language), cross_factors(design, levels)
    conditions = list({condition.name: condition for group in condition_groups for condition in group}.values())

    stimuli = StimulusBuilder(design, pack, texts_by_language)
    for selected_case in select_cases(design, pack, design_directory):
        try:
            stimuli.add_case(selected_case, conditions)
        except ArgxaiError as error:
            raise type(error)(
                f"In '{selected_case.name}': {error.message}", field=error.field, cure=error.cure
            ) from None

    length_warnings = _check_survey_length(design, condition_groups)
    study = Study(
        id="",
        pack=PackVersion(id=pack.spec.id, version=pack.version),
        templates=pack.verbalizer.repository.version,
        design=design,
        items=items,
        words=texts_by_language,
        cases=stimuli.cases,
        conditions=conditions,
        variants=stimuli.variants,
        arms=[] if length_warnings else _build_arms(design, condition_groups, stimuli),
        warnings=[],
    )
    study.warnings = [*length_warnings, *collect_warnings(study, stimuli.variants_by_warning)]
    study.id = hashlib.sha256(study.model_dump_json().encode()).hexdigest()[:16]
    return BuiltStudy(study, stimuli.media)


def _check_size(design: Design, levels: Mapping[str, Sequence[str]], limits: StudyLimits) -> None:
    case_count, methods = design.case_count, levels.get("method", [""])
    figures_per_case = (
        len(methods) * len(levels["lang"]) * len(levels["audience"]) * ("shown" in levels.get("figure", ()))
    )
    for count, limit, unit_name in (
        (case_count, limits.max_cases, "cases"),
        (case_count * prod(map(len, levels.values())), limits.max_variants, "variants"),
        (case_count * (("lime" in methods) + figures_per_case), limits.max_expensive_steps, "runs of LIME and figures"),
    ):
        if count > limit:
            raise LimitError(
                f"The design requires {count:,} {unit_name}; the limit is {limit:,}.",
                cure="Use fewer cases or factor levels.",
            )


def _check_names(design: Design, pack: Pack, levels: Mapping[str, Sequence[str]]) -> None:
    """Validate the style and method names before any expensive computation.

    Raises:
        OptionError: If `levels` has an unknown style or method.
    """
    for style in levels["style"]:
        if style != CONTROL_STYLE:
            pack.verbalizer.repository.resolve_steps(STYLE_PREFIX + style if design.replication else style)
    methods = [*(ATTRIBUTION_METHODS if not pack.modality.has_recordings else ()), *design.methods]
    if unknown_methods := [method for method in levels.get("method", ()) if method not in methods]:
        hint = suggest_name(unknown_methods[0], methods) if methods else "Define the method under `methods`."
        raise OptionError(
            f"factors.method has the unknown method '{unknown_methods[0]}'.", field="factors.method", cure=hint
        )


def _check_survey_length(design: Design, condition_groups: Sequence[Sequence[StudyCondition]]) -> list[StudyWarning]:
    rating_counts = [
        design.case_count * (1 if design.each_case == "once" else len(group)) for group in condition_groups
    ]
    arm_counts = [len(group) * (2 if len(group) % 2 and len(group) > 1 else 1) for group in condition_groups]
    if max(rating_counts) <= MAX_RATINGS_PER_RATER and np.dot(rating_counts, arm_counts) <= MAX_TOTAL_RATINGS:
        return []
    text = (
        f"Only stimuli and no surveys were made: a rater would rate up to {max(rating_counts):,} variants, "
        f"in {sum(arm_counts):,} arms. The limits are {MAX_RATINGS_PER_RATER} a rater "
        f"and {MAX_TOTAL_RATINGS:,} in all arms together. "
        "Use `each_case: once`, `between`, or fewer cases."
    )
    return [StudyWarning(code="no_surveys", text=text)]


def _build_arms(
    design: Design, condition_groups: Sequence[Sequence[StudyCondition]], stimuli: StimulusBuilder
) -> list[Arm]:
    case_order = [
        stimuli.cases[case_index].id
        for case_index in np.random.default_rng(design.seed).permutation(len(stimuli.cases))
    ]
    variant_ids = {(variant.case, variant.condition): variant.id for variant in stimuli.variants}
    arm_plans = [
        (
            row_index,
            group[0].levels["lang"],
            [
                variant_ids[case_order[case_index], group[condition_index].name]
                for case_index, condition_index in schedule
            ],
        )
        for group in condition_groups
        for row_index, schedule in enumerate(build_schedules(len(case_order), len(group), design.each_case == "once"))
    ]
    arm_plans.sort(key=lambda arm_plan: arm_plan[0])  # round-robin assignment of arms then fills the groups evenly
    return [
        Arm(number=number, lang=lang, variants=arm_variant_ids)
        for number, (_, lang, arm_variant_ids) in enumerate(arm_plans, 1)
    ]
