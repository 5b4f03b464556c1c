"""Compute the layout of the argument map.

A box is a statement with one row per argument. Conclusions are on the left; a row's premises and attackers are to its
right. Each box is drawn once. Further references to it, and undisputed premises, are text lines in the row, so
connectors never cross the map.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from unicodedata import east_asian_width

from argxai.schema.graph import Argument, Attack, Graph, Statement

MAX_COLUMNS = 3  # A longer chain continues in the first column.
_ROOT_FORMS = ("alert", "diagnosis", "no_diagnosis")
_LABEL_ORDER = ("in", "undecided", "out")


@dataclass(slots=True, eq=False)
class ArgumentRow:
    """One argument in a box, with the attacks on it and the boxes placed to its right."""

    argument: Argument
    attacks: list[Attack]
    children: list[StatementBox] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class StatementBox:
    """A statement with its argument rows, its column index and its displayed number."""

    statement: Statement
    rows: list[ArgumentRow]
    column: int = 0
    number: int = 0

    def iter_subtree(self) -> Iterator[StatementBox]:
        """Yield this box and its descendants in pre-order."""
        yield self
        for row in self.rows:
            for child in row.children:
                yield from child.iter_subtree()


class ArgumentMapLayout:
    """The boxes of a graph, arranged as trees (`roots`) and as boxes without connectors (`isolated_boxes`)."""

    def __init__(self, graph: Graph) -> None:
        """Assign each box a parent, a column and a number.

        Args:
            graph: A labelled argument graph.
        """
        self.statements = {statement.id: statement for statement in graph.statements}
        self.rows = {argument.id: ArgumentRow(argument, []) for argument in graph.arguments}
        for attack in graph.attacks:
            self.rows[attack.target].attacks.append(attack)
        boxes = {statement.id: StatementBox(statement, []) for statement in graph.statements}
        for row in self.rows.values():
            boxes[row.argument.conclusion].rows.append(row)

        self._premise_ids = {premise for argument in graph.arguments for premise in argument.premises}
        self._attacker_ids = {self.get_conclusion_id(attack.source) for attack in graph.attacks}
        self.inline_premises = {
            statement_id: box.rows[0].argument for statement_id, box in boxes.items() if self._is_inline_premise(box)
        }
        self.boxes = {
            statement_id: box for statement_id, box in boxes.items() if statement_id not in self.inline_premises
        }

        self.roots: list[StatementBox] = []
        self._placed_ids = {statement_id for statement_id, box in self.boxes.items() if self._get_sort_key(box)[0] == 0}
        for box in sorted(self.boxes.values(), key=self._get_sort_key):
            if self._get_sort_key(box)[0] == 0 or box.statement.id not in self._placed_ids:
                self._build_tree(box)
        # Secondary boxes without connectors fill the columns below the trees.
        self.isolated_boxes = [
            box for box in self.roots if self._get_sort_key(box)[0] and not any(row.children for row in box.rows)
        ]
        self.roots = [box for box in self.roots if box not in self.isolated_boxes]
        for number, box in enumerate(
            (box for root in self.roots + self.isolated_boxes for box in root.iter_subtree()), 1
        ):
            box.number = number

    def get_conclusion_id(self, argument_id: str) -> str:
        """Return the id of an argument's conclusion.

        Args:
            argument_id: The argument's id.
        """
        return self.rows[argument_id].argument.conclusion

    def _is_inline_premise(self, box: StatementBox) -> bool:
        """Return whether `box` is a premise whose only argument has no premises and is part of no attack."""
        statement_id, has_single_row = box.statement.id, len(box.rows) == 1
        is_unattacked_leaf = has_single_row and not box.rows[0].argument.premises and not box.rows[0].attacks
        return is_unattacked_leaf and statement_id in self._premise_ids and statement_id not in self._attacker_ids

    def _get_sort_key(self, box: StatementBox) -> tuple[int, int, int]:
        statement = box.statement
        if statement.form in _ROOT_FORMS and statement.id not in self._premise_ids:
            return 0, statement.form != "alert", _LABEL_ORDER.index(statement.label)
        return 1 + (statement.id in self._attacker_ids) + 2 * (statement.id in self._premise_ids), 0, 0

    def _build_tree(self, root: StatementBox) -> None:
        """Place the descendants of `root` breadth-first, so that a shared box is placed nearest to the conclusion."""
        self.roots.append(root)
        self._placed_ids.add(root.statement.id)
        queue = deque([root])
        while queue and (box := queue.popleft()).column + 1 < MAX_COLUMNS:
            for row in box.rows:
                # An attacker that is also a premise is placed beside the argument that it supports.
                attackers = [self.get_conclusion_id(attack.source) for attack in row.attacks]
                for statement_id in [
                    *row.argument.premises,
                    *(statement_id for statement_id in attackers if statement_id not in self._premise_ids),
                ]:
                    if statement_id in self.boxes and statement_id not in self._placed_ids:
                        self._placed_ids.add(statement_id)
                        child = self.boxes[statement_id]
                        child.column = box.column + 1
                        row.children.append(child)
                        queue.append(child)


def estimate_text_width(text: str, font_size: float) -> float:
    """Return a conservative estimate of the text's width in a sans-serif font, which the viewer selects.

    Args:
        text: One line of text.
        font_size: In pixels, as is the result.
    """
    return font_size * sum(map(_estimate_character_width, text))


def _estimate_character_width(character: str) -> float:
    if character in " .,:;!'|ijlftrI()":
        return 0.33
    if character in "mwMW%@" or east_asian_width(character) in "WF":
        return 1.0
    return 0.75 if character.isupper() else 0.6


def wrap_text(text: str, font_size: float, max_width: float) -> list[str]:
    """Return the text as lines, split at whitespace or, if a word is too long, within it.

    Args:
        text: The text to wrap.
        font_size: In pixels.
        max_width: Maximum line width in pixels.
    """
    lines, line_width = [""], 0.0
    for word in text.split():
        if line_width and line_width + estimate_text_width(" " + word, font_size) > max_width:
            lines.append("")
            line_width = 0.0
        for character in " " * bool(line_width) + word:
            advance = font_size * _estimate_character_width(character)
            if line_width + advance > max_width:  # The word is wider than `max_width`.
                lines.append("")
                line_width = 0.0
            lines[-1] += character
            line_width += advance
    return lines
