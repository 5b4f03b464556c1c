"""Build an arm's pages and questions, independent of the survey tool. The response parser uses the same ids."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Literal, NamedTuple

from argxai.schema.messages import fill_placeholders
from argxai.studies.study import Arm, Scale, Study, StudyCase, Variant, Words
from argxai.verbalization.locales import capitalize_first

QuestionKind = Literal["display", "choice", "matrix", "number", "essay"]
DEMOGRAPHIC_ROLES = ("age", "sex", "experience", "ai_experience")


class SurveyQuestion(NamedTuple):
    """One survey question. Its choices and matrix rows are coded in order, starting at 1."""

    id: str  # arm prefix, blinded id and role suffix; at most 19 alphanumeric characters
    kind: QuestionKind
    text: str
    role: str = ""
    subject_id: str = ""  # the id of its case or variant
    choices: Mapping[str, str] = {}  # labels by value
    rows: Mapping[str, str] = {}  # statements by item id
    media: tuple[str, ...] = ()
    media_alt_text: str = ""


class SurveyPage(NamedTuple):
    """One page of a survey, with its questions in display order."""

    title: str
    questions: list[SurveyQuestion]


def iter_pages(study: Study, arm: Arm) -> Iterator[SurveyPage]:
    """Yield the demographics page, then for each case its diagnosis page and one page per variant.

    Args:
        study: Supplies the cases, variants and questionnaire texts.
        arm: Determines the language and the order of the variants.
    """
    texts, prefix = study.words[arm.lang], f"a{arm.number}"
    experience_choices = _build_scale_choices(texts.experience_scale)
    yield SurveyPage(
        texts.background,
        [
            SurveyQuestion(f"{prefix}welcome", "display", texts.welcome),
            SurveyQuestion(f"{prefix}age", "number", texts.age, "age"),
            SurveyQuestion(f"{prefix}sex", "choice", texts.sex, "sex", choices=_format_choice_labels(texts.sexes)),
            SurveyQuestion(f"{prefix}expdx", "choice", texts.experience, "experience", choices=experience_choices),
            SurveyQuestion(
                f"{prefix}expai", "choice", texts.ai_experience, "ai_experience", choices=experience_choices
            ),
        ],
    )
    variants_by_case = groupby(
        (study.variant_by_id[variant_id] for variant_id in arm.variants), lambda variant: variant.case
    )
    for case_number, (case_id, variants) in enumerate(variants_by_case, 1):
        case, title = (
            study.case_by_id[case_id],
            fill_placeholders(texts.case, number=str(case_number), count=str(len(study.cases))),
        )
        # The rater's diagnosis is submitted on a separate page, before the model's diagnosis is shown.
        yield SurveyPage(title, list(_iter_case_questions(prefix, case, arm.lang, texts)))
        for variant in variants:
            yield SurveyPage(title, list(_iter_variant_questions(prefix, variant, study, arm.lang)))


def _iter_case_questions(prefix: str, case: StudyCase, lang: str, texts: Words) -> Iterator[SurveyQuestion]:
    id_prefix = prefix + case.id
    yield SurveyQuestion(
        f"{id_prefix}t", "display", case.report[lang], media=tuple(case.media), media_alt_text=texts.recording
    )
    yield SurveyQuestion(
        f"{id_prefix}dx", "choice", texts.diagnosis, "diagnosis", case.id, _format_choice_labels(texts.hypotheses)
    )
    if texts.subtypes:
        yield SurveyQuestion(
            f"{id_prefix}sub", "choice", texts.subtype, "subtype", case.id, _format_choice_labels(texts.subtypes)
        )
    yield SurveyQuestion(
        f"{id_prefix}sure", "choice", texts.certainty, "certainty", case.id, _build_scale_choices(texts.agreement_scale)
    )
    yield SurveyQuestion(f"{id_prefix}why", "essay", texts.own_explanation, "own_explanation", case.id)


def _iter_variant_questions(prefix: str, variant: Variant, study: Study, lang: str) -> Iterator[SurveyQuestion]:
    id_prefix, texts, report = prefix + variant.id, study.words[lang], study.case_by_id[variant.case].report[lang]
    # Repeat the case report: backward navigation is disabled, and the completeness rating depends on it.
    if report:
        yield SurveyQuestion(f"{id_prefix}c", "display", report)
    figure_files = (variant.figure,) if variant.figure else ()
    yield SurveyQuestion(
        f"{id_prefix}t",
        "display",
        f"{variant.diagnosis}\n\n{variant.text}",
        media=figure_files,
        media_alt_text=texts.figure,
    )
    statements = {item: texts.items[item] for item in study.items}
    yield SurveyQuestion(
        f"{id_prefix}r",
        "matrix",
        texts.rate,
        "rating",
        variant.id,
        _build_scale_choices(texts.agreement_scale),
        statements,
    )
    if study.design.questionnaire.final_diagnosis:
        yield SurveyQuestion(
            f"{id_prefix}dx",
            "choice",
            texts.final_diagnosis,
            "final",
            variant.id,
            _format_choice_labels(texts.hypotheses),
        )


def _build_scale_choices(scale: Scale) -> dict[str, str]:
    return {"1": f"1 ({scale.low})", "2": "2", "3": "3", "4": "4", "5": f"5 ({scale.high})"}


def _format_choice_labels(names: Mapping[str, str]) -> dict[str, str]:
    """Return the label of each value. Numeric names are quoted, to distinguish them from choice codes in a response."""
    return {value: f"“{name}”" if name.isdigit() else capitalize_first(name) for value, name in names.items()}
