"""The sandboxed Jinja environment of all templates, and its filters."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from traceback import extract_tb
from typing import Any

import jinja2
from jinja2.sandbox import ImmutableSandboxedEnvironment
from pydantic import BaseModel

from argxai.verbalization.locales import Locale, capitalize_first
from argxai.verbalization.views import FindingView, Group, HypothesisView, Item, LabelView, RiskView

_VIEW_FIELD_NAMES = {
    view: {view_field.name for view_field in fields(view)}
    for view in (FindingView, HypothesisView, RiskView, Item, Group, LabelView)
}
_UNPRINTABLE_TYPES = (Item, Group, LabelView, RiskView, dict, type(None), BaseModel)


@dataclass(frozen=True)
class TemplateFilters:
    """The Jinja filters. Each public method is one, and the first paragraph of its docstring is its reference entry."""

    _locale: Locale
    _subjects: Sequence[str]

    def aside(self, text: str) -> str:
        """In brackets after a space, or nothing if it is empty.

        Args:
            text: The text to parenthesize.

        Returns:
            `" (text)"`, or an empty string.
        """
        return f" ({text})" if text else ""

    def capital(self, text: object) -> str:
        """With a capital first letter. The start of the output gets one anyway.

        Args:
            text: Any object, which is converted with `str`.

        Returns:
            The capitalized text.
        """
        return capitalize_first(str(text))

    def clauses(self, findings: Iterable[FindingView | str], form: str = "clause") -> str:
        """Findings as joined clauses, in the form `clause`, `because`, `unreal` or `patient`.

        A shared subject is said once, and so is a shared final verb.

        Args:
            findings: Finding views, or complete clauses.
            form: The grammatical form to take from each view.

        Returns:
            The clauses joined by the locale's conjunction.
        """
        locale, findings = self._locale, list(findings)
        predicates_by_subject: dict[str, list[str]] = {}
        for finding in findings:
            clause = finding if isinstance(finding, str) else finding.form(form)
            subject = next(
                (
                    f"{candidate_subject} "
                    for candidate_subject in self._subjects
                    if clause.startswith(f"{candidate_subject} ")
                ),
                clause,
            )
            predicates_by_subject.setdefault(subject, []).append(clause.removeprefix(subject))
        is_subordinate = form in ("because", "unreal")
        if is_subordinate and locale.plural_verbs and len(findings) > 1:
            verb, *other_verbs = {
                clause.removeprefix(f"{finding} ")
                for clause, finding in zip(predicates_by_subject, findings, strict=False)
            }
            if not other_verbs and verb in locale.plural_verbs:
                return f"{locale.format_list(findings)} {locale.plural_verbs[verb]}"
        merge_verbs = locale.elide_repeated_verbs if form in locale.verb_last else list
        clauses = [
            subject + locale.format_list(merge_verbs(sorted(predicates, key=locale.is_negated)))
            if predicates[0]
            else subject
            for subject, predicates in predicates_by_subject.items()
        ]
        is_nested = len(clauses) < len(findings)
        # A clause without a declared subject could seem to share its neighbour's adverbs.
        if not is_nested and all(predicates[0] for predicates in predicates_by_subject.values()):
            clauses = merge_verbs(clauses)
        if not is_subordinate:
            return locale.format_list(clauses, "and_clause")
        return locale.format_list(clauses, "and_nested" if is_nested else "and")

    def listed(self, items: Iterable[object], conjunction: str = "and") -> str:
        """As "a, b and c"; with `"or"`, as "a, b or c". Absent findings come last.

        Args:
            items: Objects to convert with `str`.
            conjunction: A key of the locale's `conjunctions`.

        Returns:
            The joined list.
        """
        sorted_items = sorted(
            items, key=lambda item: isinstance(item, FindingView) and self._locale.is_negated(item.noun)
        )
        return self._locale.format_list(sorted_items, conjunction)

    def number(self, value: float, places: int | None = None) -> str:
        """With the language's decimal mark.

        Args:
            value: The number.
            places: Digits after the decimal mark, or None for the number's own, rounded if there are many.

        Returns:
            The formatted number.
        """
        return self._locale.format_number(value, places)

    def percent(self, probability: float, hypothesis: HypothesisView | None = None) -> str:
        """A probability as a percentage, which is never 0% or 100%, nor rounded across the hypothesis's threshold.

        Args:
            probability: A probability in [0, 1].
            hypothesis: The hypothesis whose probability it is.

        Returns:
            The formatted percentage.
        """
        return self._locale.format_percent(probability, hypothesis.boundaries if hypothesis else ())

    def spelled(self, count: int) -> str:
        """A small count as a word.

        Args:
            count: The integer to format.

        Returns:
            The locale's numeral, or digits if it has none.
        """
        return self._locale.spell_count(count)

    def verb(self, subjects: Iterable[object], singular: str, plural: str) -> str:
        """The form that agrees with these subjects.

        Args:
            subjects: The grammatical subjects.
            singular: The singular verb form.
            plural: The plural verb form.

        Returns:
            `plural` for several subjects or a plural noun, otherwise `singular`.
        """
        subject_list = list(subjects)
        is_plural = len(subject_list) > 1 or any(
            isinstance(subject, FindingView) and subject.plural for subject in subject_list
        )
        return plural if is_plural else singular

    def with_estimate(self, hypotheses: Iterable[HypothesisView], form: str = "subject") -> list[str]:
        """Each hypothesis followed by its estimate.

        Args:
            hypotheses: The hypothesis views.
            form: `name`, `subject`, `object` or `patient`.

        Returns:
            One string per hypothesis.
        """
        return [f"{hypothesis.form(form)}{self.aside(hypothesis.estimate)}" for hypothesis in hypotheses]

    def with_percent(self, hypotheses: Iterable[HypothesisView], form: str = "subject") -> list[str]:
        """Each hypothesis followed by its `brief` percentage.

        Args:
            hypotheses: The hypothesis views.
            form: `name`, `subject`, `object` or `patient`.

        Returns:
            One string per hypothesis.
        """
        return [f"{hypothesis.form(form)}{self.aside(hypothesis.brief)}" for hypothesis in hypotheses]


FILTER_NAMES = tuple(name for name in vars(TemplateFilters) if not name.startswith("_"))


class TemplateEnvironment(ImmutableSandboxedEnvironment):
    """A Jinja sandbox that outputs plain text. Callers must escape it before embedding it in HTML."""

    def __init__(self, filters: TemplateFilters, loader: jinja2.BaseLoader | None = None) -> None:
        """Configure strict, deterministic rendering.

        Args:
            filters: The filters for one pack and language.
            loader: Resolves includes and imports.
        """

        def to_printable(value: object) -> object:
            if isinstance(value, str):
                return value
            if isinstance(value, list | tuple | Iterator):
                return filters.listed(map(to_printable, value))
            if isinstance(value, _UNPRINTABLE_TYPES):
                raise TypeError(
                    "The value has no text representation. Print one of its attributes, or test that it is defined."
                )
            return value

        super().__init__(
            loader=loader, undefined=jinja2.StrictUndefined, autoescape=False, auto_reload=False, finalize=to_printable
        )
        self.filters.update({name: getattr(filters, name) for name in FILTER_NAMES})
        del self.filters["random"], self.globals["lipsum"]  # output must be deterministic

    def getattr(self, obj: Any, attribute: str) -> Any:
        """Return an attribute, skipping the sandbox's checks for view fields, which are plain data.

        Args:
            obj: The object that the template accesses.
            attribute: The attribute's name.
        """
        if attribute in _VIEW_FIELD_NAMES.get(type(obj), ()):
            return getattr(obj, attribute)
        return super().getattr(obj, attribute)

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        """Return whether a template may read an attribute. Pydantic models expose only their data.

        Args:
            obj: The object that the template accesses.
            attr: The attribute's name.
            value: The attribute's value.
        """
        if isinstance(obj, BaseModel):  # its data, but none of its methods, some of which read files
            return not attr.startswith(("_", "model_")) and not callable(value)
        return super().is_safe_attribute(obj, attr, value)

    def compile_template(self, source: str, filename: str) -> jinja2.Template:
        """Return the compiled template. Unlike with `from_string`, its errors include the file name.

        Args:
            source: The template's text.
            filename: The name to report in errors.
        """
        # Each rendering copies the globals, and that is slow from the ChainMap that Jinja would keep them in.
        return self.template_class.from_code(self, self.compile(source, filename, filename), dict(self.globals))


def locate_template_error(error: BaseException) -> tuple[str | None, int | None, str]:
    """Return the template file, line number and message of an exception. File and line may be None.

    Args:
        error: An exception raised while compiling or rendering a template.
    """
    if isinstance(error, jinja2.TemplateSyntaxError):
        return error.filename, error.lineno, str(error.message)
    frames = [frame for frame in extract_tb(error.__traceback__) if frame.filename.endswith(".j2")]
    message = str(error).replace("argxai.verbalization.views.", "") or type(error).__name__
    if isinstance(error, jinja2.TemplateNotFound):
        message = f"There is no template '{error.name}' to include here."
    return (frames[-1].filename, frames[-1].lineno, message) if frames else (None, None, message)
