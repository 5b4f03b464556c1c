"""Collect warnings about the design and the stimuli of a built study."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from argxai.studies.design import Design
from argxai.studies.study import Study, StudyWarning, Variant

_MAX_LISTED_NAMES = 5


def format_truncated_list(names: Iterable[str], separator: str = ", ") -> str:
    """Return the first five distinct names, joined, followed by the number of omitted ones.

    Args:
        names: The names in display order.
        separator: The text between two names.
    """
    unique_names = list(dict.fromkeys(names))
    overflow_suffix = (
        f" and {len(unique_names) - _MAX_LISTED_NAMES} more" if len(unique_names) > _MAX_LISTED_NAMES else ""
    )
    return separator.join(unique_names[:_MAX_LISTED_NAMES]) + overflow_suffix


def collect_warnings(
    study: Study, variants_by_warning: Mapping[tuple[str, str], Sequence[Variant]]
) -> list[StudyWarning]:
    """Return the warnings about identical variants, individual stimuli and the design, in that order.

    Args:
        study: The built study.
        variants_by_warning: The affected variants by warning code and text, from `StimulusBuilder`.
    """

    def build_variant_warning(code: str, text: str, variants: Sequence[Variant]) -> StudyWarning:
        case_names = [study.case_by_id[case_id].name for case_id in dict.fromkeys(variant.case for variant in variants)]
        case_summary = f"in {len(case_names)} of {len(study.cases)} cases ({format_truncated_list(case_names)})"
        return StudyWarning(code=code, text=f"{text}, {case_summary}.", variants=[variant.id for variant in variants])

    return [
        *(
            build_variant_warning("identical", text, variants)
            for text, variants in _find_identical_variants(study.variants).items()
        ),
        *(build_variant_warning(code, text, variants) for (code, text), variants in variants_by_warning.items()),
        *(StudyWarning(code=code, text=text) for code, text in _iter_design_warnings(study, study.design)),
    ]


def _find_identical_variants(variants: Sequence[Variant]) -> dict[str, list[Variant]]:
    variants_by_content: dict[tuple[str | None, ...], list[Variant]] = {}
    for variant in variants:
        variants_by_content.setdefault((variant.case, variant.diagnosis, variant.text, variant.figure), []).append(
            variant
        )
    variants_by_message: dict[str, list[Variant]] = {}
    for identical_variants in variants_by_content.values():
        if len(identical_variants) > 1:
            condition_names = format_truncated_list((f"'{variant.condition}'" for variant in identical_variants), " = ")
            variants_by_message.setdefault(f"Conditions come out identical: {condition_names}", []).extend(
                identical_variants
            )
    return variants_by_message


def _iter_design_warnings(study: Study, design: Design) -> Iterator[tuple[str, str]]:
    all_condition_levels = study.levels_by_condition.values()
    if any(
        condition_levels.get("figure") == "shown" and condition_levels["uncertainty"] == "hidden"
        for condition_levels in all_condition_levels
    ):
        yield "figure_doubt", "Uncertainty is hidden in the text only. Check whether the figures give probabilities."
    custom_reports = [entry.report for entry in design.cases if entry.report]
    if any(
        len(study.words) > 1 if isinstance(report, str) else study.words.keys() - report.keys()
        for report in custom_reports
    ):
        yield "untranslated", "A case report is not given in every language, so some raters get it in another."
    if not study.arms:
        return
    if any(case.media for case in study.cases) and not design.media_url and set(design.exports) - {"surveyjs", "csv"}:
        text = (
            "Only the SurveyJS files hold the figures. For the other tools, host the media directory and set media_url."
        )
        yield "media_url", text
    conditions_by_arm = [
        {study.variant_by_id[variant_id].condition for variant_id in arm.variants} for arm in study.arms
    ]
    has_within_subject_factor = any(not design.is_between_subject(factor) for factor in study.varied_factors)
    if (
        design.each_case == "once"
        and has_within_subject_factor
        and any(len(arm_conditions) == len(study.cases) for arm_conditions in conditions_by_arm)
    ):
        yield "few_cases", "No rater sees a condition twice, and some may miss one. Add cases."
    if design.questionnaire.final_diagnosis and has_within_subject_factor and design.each_case != "once":
        yield "carry_over", "Raters see each case in every condition, so a final diagnosis reflects several of them."
