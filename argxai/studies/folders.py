"""Serialize a built study to a directory or a ZIP archive."""

import io
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from argxai.io.atomic import replace_directory, translate_write_errors
from argxai.schema.errors import LimitError, OptionError
from argxai.studies.building import BuiltStudy
from argxai.studies.design import FACTORS
from argxai.studies.exports import SURVEY_SERIALIZERS
from argxai.studies.exports.survey import ArmSurvey
from argxai.studies.questionnaire import iter_pages
from argxai.studies.spreadsheets import to_csv
from argxai.studies.study import STUDY_FILE, Study


def iter_study_files(built_study: BuiltStudy) -> Iterator[tuple[str, bytes]]:
    """Yield the relative path and the content of every file of a study.

    Args:
        built_study: The study and its media files.
    """
    study = built_study.study
    stimulus_rows = sorted(
        (variant.id, variant.case, variant.diagnosis, variant.text, variant.figure) for variant in study.variants
    )
    arm_rows = (
        (arm.number, position, variant_id, study.case_by_id[variant.case].name, variant.condition)
        for arm in study.arms
        for position, variant_id in enumerate(arm.variants, 1)
        for variant in [study.variant_by_id[variant_id]]
    )
    report_rows = sorted(
        (case.id, *report, " ".join(case.media)) for case in study.cases for report in case.report.items()
    )
    yield from {
        STUDY_FILE: study.model_dump_json(indent=1).encode(),
        "stimuli.csv": to_csv(("variant", "case_id", "model_diagnosis", "text", "figure"), stimulus_rows),
        "cases.csv": to_csv(("case_id", "lang", "report", "media"), report_rows),
        "codebook.csv": _build_codebook(study),
        "arms.csv": to_csv(("arm", "position", "variant", "case", "condition"), arm_rows),
        **{f"media/{file_name}": content for file_name, content in built_study.media.items()},
    }.items()
    for arm in study.arms:
        survey = ArmSurvey(
            arm, study.words[arm.lang], list(iter_pages(study, arm)), built_study.media, study.design.media_url
        )
        for tool in study.design.exports:
            suffix, serialize_survey = SURVEY_SERIALIZERS[tool]
            yield f"surveys/{tool}/arm-{arm.number:0{len(str(len(study.arms)))}}.{suffix}", serialize_survey(survey)


def _build_codebook(study: Study) -> bytes:
    warning_codes_by_variant: dict[str, dict[str, None]] = {}
    for warning in study.warnings:
        for variant_id in warning.variants:
            warning_codes_by_variant.setdefault(variant_id, {})[warning.code] = None
    column_names = ("variant", "case_id", "case", "simulated", "true_diagnosis", "model_top", "model_probability")
    rows = (
        (
            *(
                variant.id,
                case.id,
                case.name,
                case.simulated,
                case.diagnosis,
                top_estimate.id,
                top_estimate.probability,
            ),
            *(case.model_right, variant.condition, *map(study.levels_by_condition[variant.condition].get, FACTORS)),
            *(len(variant.text.split()), " ".join(warning_codes_by_variant.get(variant.id, ()))),
        )
        for variant in study.variants
        for case in [study.case_by_id[variant.case]]
        for top_estimate in case.prediction.hypotheses[:1]
    )
    return to_csv((*column_names, "model_right", "condition", *FACTORS, "words", "warnings"), rows)


def write_study(built: BuiltStudy, output_directory: Path) -> None:
    """Write a study's files atomically. A different study is never overwritten, as raters may have answered it.

    Args:
        built: The study and its media files.
        output_directory: The output directory. It must be absent, be empty or already contain identical files.

    Raises:
        OptionError: If `output_directory` has other contents or cannot be written.
    """
    files = dict(iter_study_files(built))
    with translate_write_errors(output_directory, OptionError, "out"):
        if output_directory.exists() and any(output_directory.iterdir()):
            if all(
                (output_directory / name).is_file() and (output_directory / name).read_bytes() == files[name]
                for name in files
            ):
                return
            conflict_description = (
                "a different study, which cannot be overwritten"
                if (output_directory / STUDY_FILE).exists()
                else "other files"
            )
            raise OptionError(
                f"The output directory {output_directory} already contains {conflict_description}.",
                field="out",
                cure="Choose a new directory with --out.",
            )
    replace_directory(output_directory, files)


def to_zip(built_study: BuiltStudy, max_bytes: int) -> bytes:
    """Return a reproducible ZIP archive of a study's files.

    Args:
        built_study: The study and its media files.
        max_bytes: The limit on the total uncompressed size.

    Raises:
        LimitError: If the files exceed `max_bytes`.
    """
    output, total_bytes = io.BytesIO(), 0
    with ZipFile(output, "w") as archive:
        for name, content in iter_study_files(built_study):
            if (total_bytes := total_bytes + len(content)) > max_bytes:
                hint = "List fewer `exports`, or use `argxai study build`."
                raise LimitError(
                    f"The study's files exceed the limit of {max_bytes >> 20} MB.", field="exports", cure=hint
                )
            entry = ZipInfo(name)  # the fixed default timestamp makes the archive reproducible
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, ZIP_DEFLATED, 1)
    return output.getvalue()
