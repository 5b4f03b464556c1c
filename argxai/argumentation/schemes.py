"""Argument schemes and their critical questions, read from `knowledge/schemes` and from a pack's own `schemes/`."""

from functools import cache
from pathlib import Path
from typing import Literal

from argxai.io.documents import read_document
from argxai.io.resources import get_resource_directory
from argxai.schema.base import Localized, Schema
from argxai.schema.errors import PackError, suggest_name
from argxai.schema.evidence import Evidence


class SchemeQuestion(Schema):
    """A critical question as defined in a scheme file."""

    id: str
    kind: Literal["assumption", "exception"]  # raising the first undermines the argument, the second undercuts it
    text: Localized
    objection: Localized  # what is claimed when it is raised
    optional: bool = False  # listed only where an explainer measured it
    doubts_findings: bool = False  # raising it withdraws the argument's findings from the model


class ArgumentScheme(Schema):
    """An argument scheme with its critical questions, as defined in a scheme file."""

    id: str
    name: Localized
    evidence: tuple[str, ...] = ()  # The evidence kinds for which this is the default scheme.
    critical_questions: tuple[SchemeQuestion, ...] = ()


class SchemeRegistry:
    """The argument schemes of a pack, indexed by id and by evidence kind."""

    def __init__(self, *directories: Path) -> None:
        """Load the built-in schemes and their overrides.

        Args:
            *directories: Directories of scheme files. Earlier ones take precedence.
        """
        schemes = [
            *_load_builtin_schemes(),
            *(scheme for directory in reversed(directories) for scheme in _read_schemes(directory)),
        ]
        self.by_id: dict[str, ArgumentScheme] = {}
        self._id_by_kind: dict[str, str] = {}
        for scheme in schemes:
            # An overriding scheme inherits the critical questions; otherwise a failed check would cause no attack.
            overridden_schemes = [
                self.by_id[scheme_id]
                for scheme_id in (scheme.id, *map(self._id_by_kind.get, scheme.evidence))
                if scheme_id in self.by_id
            ]
            questions = {
                question.id: question
                for source_scheme in (*overridden_schemes, scheme)
                for question in source_scheme.critical_questions
            }
            self.by_id[scheme.id] = scheme.model_copy(update={"critical_questions": tuple(questions.values())})
            self._id_by_kind.update(dict.fromkeys(scheme.evidence, scheme.id))

    def get_scheme(self, evidence: Evidence) -> ArgumentScheme:
        """Return the scheme that an evidence item specifies, or the default for its kind.

        Args:
            evidence: The evidence item.

        Raises:
            PackError: If that scheme is not defined.
        """
        scheme_id = evidence.scheme or self._id_by_kind.get(evidence.kind, evidence.kind)
        if scheme_id not in self.by_id:
            raise PackError(f"There is no argument scheme '{scheme_id}'.", cure=suggest_name(scheme_id, self.by_id))
        return self.by_id[scheme_id]


def _read_schemes(directory: Path) -> list[ArgumentScheme]:
    return [read_document(path, ArgumentScheme) for path in sorted(directory.glob("*.yaml"))]


@cache
def _load_builtin_schemes() -> list[ArgumentScheme]:
    return _read_schemes(get_resource_directory("knowledge") / "schemes")
