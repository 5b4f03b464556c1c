"""Parse export records into responses. Only the study's questions are retained, and every record gets a status."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Literal

from argxai.schema.errors import CaseError, OptionError
from argxai.studies.columns import AnswerValue, ResponseColumn, ResponseColumnIndex
from argxai.studies.design_warnings import format_truncated_list
from argxai.studies.response_files import ExportRecord, read_records
from argxai.studies.study import Study

ResponseStatus = Literal["finished", "unfinished", "unmatched", "duplicate", "trial"]
AnswerKey = tuple[str, str, str]  # a question's role, its case or variant, and its item


@dataclass
class ParticipantResponse:
    """One participant's parsed answers, with the response's status and, in `why`, the reason for that status."""

    participant: str  # a sequential pseudonym, such as p001
    source: str  # file name and record number in the export
    status: ResponseStatus
    why: str = ""
    arm: int | None = None
    answers: dict[AnswerKey, AnswerValue] = field(default_factory=dict)
    unreadable: list[str] = field(default_factory=list)  # names of the columns with invalid answers
    simulated: bool = False
    raw_id: str = field(default="", repr=False)  # may be an email or IP address, so it is never written to a file
    tool: str = ""


@dataclass
class ResponseCollection:
    """All responses of a set of exports, and the notes produced while reading them."""

    all: list[ParticipantResponse]
    notes: list[str]

    def count_statuses(self) -> Counter[ResponseStatus]:
        """Return the number of responses per status."""
        return Counter(response.status for response in self.all)


def read_responses(study: Study, paths: Sequence[Path], encoding: str = "utf-8-sig") -> ResponseCollection:
    """Read response exports and assign a status to every record.

    Args:
        study: The study that the surveys were generated from.
        paths: Export files, ZIP archives or directories.
        encoding: Text encoding of the files that have no byte order mark.

    Returns:
        One response per record, and notes on empty files and ignored columns.

    Raises:
        OptionError: If `study` has no arms.
        CaseError: If an export is unreadable, or no record answers a question of `study`.
    """
    if not study.arms:
        raise OptionError(
            f"Study {study.id} has no arms, so it has no surveys.", cure="See the warnings in its study.json."
        )
    column_index = ResponseColumnIndex(study)
    find_column = cache(column_index.find_column)
    responses = ResponseCollection([], [])
    responses_by_id: dict[tuple[int | None, str | int], list[ParticipantResponse]] = {}
    for path in paths:
        records = list(read_records(path, find_column, encoding, responses.notes))
        if not records:
            responses.notes.append(f"{path.name} has no responses.")
        unused_headers: dict[str, None] = {}
        for record in records:
            matched_cells: dict[str, tuple[ResponseColumn, str]] = {}
            for header, cell in record.cells.items():
                # A second column for the same question is tool metadata, such as a timing or a text analysis.
                if (column := find_column(header)) and column.name not in matched_cells:
                    matched_cells[column.name] = column, cell
                elif cell and header not in unused_headers and not column_index.is_display(header):
                    unused_headers[header] = None
            unknown_headers = [
                header
                for header, cell in record.cells.items()
                if cell and header in unused_headers and not find_column(header)
            ]
            response = _parse_response(
                record, list(matched_cells.values()), list(filter(column_index.has_question_id_format, unknown_headers))
            )
            response.participant = f"p{len(responses.all) + 1:03}"
            if response.status in ("finished", "unfinished"):
                id_key = response.arm, record.raw_id.casefold() or record.number
                _mark_duplicates(response, responses_by_id.setdefault(id_key, []))
            responses.all.append(response)
        if unused_headers:
            responses.notes.append(
                f"Columns of {path.name} that were not kept: "
                f"{format_truncated_list(header[:60] for header in unused_headers)}."
            )
    if not any(response.answers for response in responses.all):
        reasons = format_truncated_list((response.why for response in responses.all), " ") or "There are no responses."
        raise CaseError(
            f"No response matches the questions of study {study.id}. {reasons}",
            cure="Export with question codes as column names, and use the study directory that contains the surveys.",
        )
    _exclude_simulated_responses(responses.all)
    return responses


def reject_conflicting_responses(responses: Sequence[ParticipantResponse]) -> None:
    """Check that no rater id has two different responses.

    Ids are scoped by arm, since each arm is a separate survey. Numeric ids are also scoped by tool, since each tool
    counts from 1.

    Args:
        responses: The responses to analyze, without duplicates.

    Raises:
        CaseError: If two responses have the same id in the same scope.
    """
    first_response_by_id: dict[tuple[int | None, str, str], ParticipantResponse] = {}
    for response in (response for response in responses if response.raw_id):
        id_key = response.arm, response.tool if response.raw_id.isdecimal() else "", response.raw_id.casefold()
        if (first_response := first_response_by_id.setdefault(id_key, response)) is not response:
            raise CaseError(
                f"The id '{response.raw_id[:60]}' has two different responses in arm {response.arm}: "
                f"{first_response.source} and {response.source}.",
                cure="Remove the incorrect response or, if they belong to different raters, change one id.",
            )


def _exclude_simulated_responses(responses: Sequence[ParticipantResponse]) -> None:
    usable_responses = [
        candidate for candidate in responses if candidate.status in ("finished", "unfinished") and candidate.answers
    ]
    if not all(candidate.simulated for candidate in usable_responses):
        for response in (candidate for candidate in usable_responses if candidate.simulated):
            response.status, response.why = "trial", "It is simulated, and there are real responses."


def _parse_response(
    record: ExportRecord, cells: Sequence[tuple[ResponseColumn, str]], foreign_headers: Sequence[str]
) -> ParticipantResponse:
    source = f"{record.file_name}, response {record.number}" + (f" (id {record.id})" if record.id else "")
    response = ParticipantResponse(
        "", source, "unmatched", simulated=record.is_simulated, raw_id=record.raw_id, tool=record.tool
    )
    answered_cells = [
        (column, cell) for column, cell in cells if cell.casefold() not in ("", "na", "n/a", "nan", "-99")
    ]
    arm_numbers = sorted({column.arm for column, _ in answered_cells})
    if record.error_message:
        response.why = record.error_message
    elif foreign_headers:
        response.why = "It answers questions of another study, or of another build of this one."
    elif not cells:
        response.why = "None of its columns is a question of this study."
    elif len(arm_numbers) > 1:
        response.why = f"It answers several arms: {format_truncated_list(map(str, arm_numbers))}."
    else:
        response.arm = arm_numbers[0] if arm_numbers else None
        for column, cell in answered_cells:
            try:
                response.answers[column.question.role, column.question.subject_id, column.item] = column.parse_cell(
                    cell
                )
            except ValueError:
                response.unreadable.append(column.name)
        response.status, response.why = _determine_status(
            record, response, any(column.on_last_page for column, _ in answered_cells)
        )
    return response


def _determine_status(
    record: ExportRecord, response: ParticipantResponse, has_last_page_answer: bool
) -> tuple[ResponseStatus, str]:
    if record.is_trial:
        return "trial", "The tool marks it as a preview, a test or spam."
    if not any(role == "rating" for role, _, _ in response.answers):
        return "unfinished", "It has no readable rating."
    if record.is_finished is None and not has_last_page_answer:
        return "unfinished", "Its last page is not answered."
    return ("unfinished", "It was not submitted.") if record.is_finished is False else ("finished", "")


def _mark_duplicates(response: ParticipantResponse, same_id_responses: list[ParticipantResponse]) -> None:
    """Mark the less complete of two versions of one response, such as from successive exports, as a duplicate."""
    for previous_response in same_id_responses:
        subset_response, superset_response = sorted(
            (response, previous_response),
            key=lambda candidate: (len(candidate.answers), candidate.status == "finished"),
        )
        if (
            previous_response.status != "duplicate"
            and subset_response.answers
            and subset_response.answers.items() <= superset_response.answers.items()
        ):
            subset_response.status, subset_response.why = "duplicate", f"It repeats {superset_response.source}."
            break
    same_id_responses.append(response)
