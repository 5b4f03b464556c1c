"""Map the columns of a response export to questions, and parse their cells."""

import html
import re
from typing import NamedTuple

from argxai.studies.questionnaire import SurveyQuestion, iter_pages
from argxai.studies.study import Study

AnswerValue = str | float

_HTML_TAG_PATTERN = re.compile(r"</?[a-z][^>]*>", re.IGNORECASE)
# A question id with an optional matrix row: `id[2]` (LimeSurvey), `id_2` (Qualtrics) or `id.2.` (re-exported by R).
_QUESTION_ID_PATTERN = re.compile(r"(?<![a-z0-9])(a\d+[a-z][a-z0-9]+)(?:[\[_.](\d)(?![a-z0-9]))?")
_NUMBER_PATTERN = re.compile(r"\d+([.,]\d+)?")
_EMAIL_OR_IP_PATTERN = re.compile(
    r"(?<![\w.+-])[\w.+-]+@[\w-]+(\.[\w-]+)+|\b\d{1,3}(\.\d{1,3}){3}\b|(?<![\w:])(?=[0-9a-f:]*::|(\w+:){7})"
    r"[0-9a-f]{1,4}(:[0-9a-f]{0,4}){2,7}",
    re.IGNORECASE,
)
_MAX_AGE_YEARS = 120


def normalize_label(text: str) -> str:
    """Normalize a column name or label for comparison.

    Args:
        text: Plain text or HTML.

    Returns:
        The case-folded text without tags, with entities decoded and whitespace collapsed.
    """
    return " ".join(html.unescape(_HTML_TAG_PATTERN.sub("", text)).casefold().split())


class ResponseColumn(NamedTuple):
    """A column that a response export is expected to have: one question, or one row of a matrix question."""

    name: str
    arm: int
    question: SurveyQuestion
    item: str  # the matrix row's item id; empty for other questions
    on_last_page: bool

    def parse_cell(self, cell: str) -> AnswerValue:
        """Parse one cell of this column.

        Args:
            cell: A choice's code or label, a number, or free text.

        Returns:
            The choice's value, the number, or the free text with email and IP addresses removed.

        Raises:
            ValueError: If `cell` is not a valid answer to the question.
        """
        choices = self.question.choices
        if self.question.kind == "essay":
            return _EMAIL_OR_IP_PATTERN.sub("[removed]", cell)
        if _NUMBER_PATTERN.fullmatch(cell):
            number = float(cell.replace(",", "."))
            if not choices and number <= _MAX_AGE_YEARS:
                return number
            if number in range(1, len(choices) + 1):
                return list(choices)[int(number) - 1]
        matching_values = [value for value, label in choices.items() if normalize_label(label) == normalize_label(cell)]
        if len(matching_values) != 1:
            raise ValueError(cell)
        return matching_values[0]


class ResponseColumnIndex:
    """The expected response columns of all arms of a study."""

    def __init__(self, study: Study) -> None:
        """Index the questions of every arm.

        Args:
            study: The study whose questionnaires define the columns.
        """
        self.columns_by_name: dict[str, ResponseColumn] = {}
        self._matrix_questions: dict[str, SurveyQuestion] = {}
        self._display_question_ids: set[str] = set()
        for arm in study.arms:
            pages = list(iter_pages(study, arm))
            for page in pages:
                for question in page.questions:
                    self._add_question(question, arm.number, page is pages[-1])

    def _add_question(self, question: SurveyQuestion, arm: int, on_last_page: bool) -> None:
        if question.kind == "display":
            self._display_question_ids.add(question.id)
            return
        if question.rows:
            self._matrix_questions[question.id] = question
        items_by_column = {f"{question.id}{code}": item for code, item in enumerate(question.rows, 1)} or {
            question.id: ""
        }
        self.columns_by_name.update(
            {name: ResponseColumn(name, arm, question, item, on_last_page) for name, item in items_by_column.items()}
        )

    def find_column(self, header: str) -> ResponseColumn | None:
        """Find the column that an export's header cell refers to.

        Args:
            header: A question id, alone or embedded in the question's text.

        Returns:
            The column, or None if `header` matches no question of the study.
        """
        text = normalize_label(header)
        for question_id, row_code in _QUESTION_ID_PATTERN.findall(text):
            if question_id in self._matrix_questions and not row_code:
                statements = [
                    normalize_label(statement) for statement in self._matrix_questions[question_id].rows.values()
                ]
                statement_matches = [
                    (len(statement), code)
                    for code, statement in enumerate(statements, 1)
                    if statement in text.partition(question_id)[2]
                ]
                row_code = str(max(statement_matches)[1]) if statement_matches else ""
            if question_id + row_code in self.columns_by_name:
                return self.columns_by_name[question_id + row_code]
        return None

    def is_display(self, header: str) -> bool:
        """Return whether a header cell refers to a display-only question, for which some tools export a column.

        Args:
            header: A header cell of the export.
        """
        return any(
            question_id in self._display_question_ids
            for question_id, _ in _QUESTION_ID_PATTERN.findall(normalize_label(header))
        )

    @staticmethod
    def has_question_id_format(header: str) -> bool:
        """Return whether a header cell contains an id in the format of any argxai study's questions.

        Args:
            header: A header cell of the export.
        """
        return bool(re.search(r"(?<![a-z0-9])a\d+[cv][a-z2-7]{8}[a-z]", header.casefold()))
