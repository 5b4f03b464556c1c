"""Validate a directory of styles, templates and phrases."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import get_args

from jinja2 import nodes

from argxai.authoring.faithfulness import PhraseIndex, PhraseReferent
from argxai.authoring.message_validation import check_messages
from argxai.authoring.static_analysis import find_source_errors
from argxai.options import ExplainOptions
from argxai.pack import Pack
from argxai.schema.case import Case
from argxai.schema.errors import ArgxaiError, suggest_name
from argxai.schema.explanation import Audience, Sentence
from argxai.schema.phrases import FindingPhrases, StatePhrases
from argxai.verbalization.phrase_validation import find_phrase_errors
from argxai.verbalization.planning import PlannedSentence, SentencePlanner
from argxai.verbalization.render_context import RenderContext
from argxai.verbalization.template_renderer import TemplateRenderer
from argxai.verbalization.template_repository import TemplateRepository

_MAX_TERM_WORDS = 6  # words; a longer phrase of the pack is a sentence of its own


@dataclass
class TemplateCheckReport:
    """The errors, missing phrases and number of rendered sentences of one check."""

    # Maps each error message to the name of the first case that triggered it, if any.
    errors: dict[str, str] = field(default_factory=dict)
    # Missing phrases, templates and messages by language code. Defaults are used for them.
    missing_phrases: dict[str, list[str]] = field(default_factory=dict)
    sentence_count: int = 0


def check_templates(pack: Pack, cases: Mapping[str, Case]) -> TemplateCheckReport:
    """Return the errors in the pack's custom template directory or, without one, in the built-in templates.

    Args:
        pack: The pack, loaded with the templates to check.
        cases: Cases by name. Each is rendered in every listed style, language and audience.
    """
    report, verbalizer = TemplateCheckReport(), pack.verbalizer
    repository = verbalizer.repository
    renderers, styles = [], []
    for lang in repository.languages:
        try:
            renderers.append(verbalizer.create_renderer(lang))
        except ArgxaiError as error:
            report.errors[str(error)] = ""
    for name in repository.style_files:
        try:
            repository.resolve_steps(name)
            styles.append(name)
        except ArgxaiError as error:
            report.errors[str(error)] = ""
    report.errors |= dict.fromkeys(_find_unused_templates(repository, styles), "")
    styles = [name for name in styles if repository.load_style(name).listed]
    for renderer in renderers:
        for path in repository.list_templates(repository.directories[0] / renderer.lang):
            report.errors |= dict.fromkeys(find_source_errors(path, renderer), "")
        for phrase_error in find_phrase_errors(pack.spec, renderer.lexicon.phrases):
            report.errors[f"phrases/{pack.spec.id}/{renderer.lang}.yaml: {phrase_error}"] = ""
        if missing_phrases := [*_find_missing_phrases(renderer), *_find_untranslated_files(renderer)]:
            report.missing_phrases[renderer.lang] = missing_phrases
    message_errors, message_notes = check_messages(pack)
    report.errors |= dict.fromkeys(message_errors, "")
    for lang, notes in message_notes.items():
        report.missing_phrases.setdefault(lang, []).extend(notes)

    static_errors = set(report.errors)
    evaluations = {name: pack.evaluate(case) for name, case in cases.items()}
    for renderer in renderers:
        checker = _SentenceChecker(renderer, report)
        for (name, evaluation), audience in product(evaluations.items(), get_args(Audience)):
            render_context = RenderContext(evaluation, renderer, ExplainOptions(lang=renderer.lang, audience=audience))
            try:
                for planned_sentence in (
                    planned_sentence
                    for style in styles
                    for planned_sentence in SentencePlanner(render_context).plan_sentences(
                        repository.resolve_steps(style)
                    )
                ):
                    checker.check_sentence(render_context, planned_sentence, name)
                if audience == "expert":
                    verbalizer.render_graph(render_context)
                verbalizer.add_safety_sentences(render_context, list[Sentence]())
            except ArgxaiError as error:
                report.errors.setdefault(str(error), name)
    error_locations = {message.partition(": ")[0] for message in static_errors}
    report.errors = {
        message: case
        for message, case in report.errors.items()
        if message in static_errors or message.partition(": ")[0] not in error_locations
    }
    return report


class _SentenceChecker:
    """Renders planned sentences in one language, and checks each against its arguments."""

    def __init__(self, renderer: TemplateRenderer, report: TemplateCheckReport) -> None:
        self._renderer = renderer
        self._report = report
        self._phrase_index = PhraseIndex(renderer.lexicon)
        self._literal_referent_cache: dict[tuple[str, str], tuple[Path | None, dict[PhraseReferent, int]]] = {}

    def check_sentence(self, render_context: RenderContext, planned_sentence: PlannedSentence, case_name: str) -> None:
        """Render a sentence, and record its errors and misstatements in the report.

        Args:
            render_context: The evaluation with its language and audience.
            planned_sentence: The template and its variables.
            case_name: Recorded with each new error.
        """
        renderer, audience = self._renderer, render_context.options.audience
        paths_per_language = (
            renderer.repository.find_template(planned_sentence.template, lang, audience)
            for lang in renderer.repository.languages
        )
        if not renderer.has_template(planned_sentence.template, audience) and any(
            paths_per_language
        ):  # a style may be meant for one language only
            missing_phrases = self._report.missing_phrases.setdefault(renderer.lang, [])
            missing_phrases += {
                f"template {planned_sentence.template}.j2; styles that use it fail in this language"
            } - set(missing_phrases)
            return
        try:
            text = render_context.render_template(planned_sentence.template, **planned_sentence.variables)
        except ArgxaiError as error:
            self._report.errors.setdefault(str(error), case_name)
            return
        self._report.sentence_count += 1
        # Sentences quoted from the pack or its rules are excluded from the check.
        quoted_texts = [render_context.variables["close_call"], planned_sentence.variables["hypothesis"].caution]
        quoted_texts += [
            quoted_text
            for quoted_text in render_context.variables["words"].values()
            if len(quoted_text.split()) > _MAX_TERM_WORDS
        ]
        for quoted_text in filter(None, quoted_texts + [item.wording for item in planned_sentence.variables["items"]]):
            text = text.replace(quoted_text[1:], " ")
        path, literal_referents = self._find_literal_referents(
            planned_sentence.template, render_context.options.audience
        )
        check_inputs = (
            planned_sentence.variables,
            render_context.evaluation.findings,
            render_context.top_hypothesis.id,
        )
        for phrase, message in self._phrase_index.find_misstatements(text, *check_inputs, literal_referents):
            _, referents = next(self._phrase_index.find_mentions(phrase), ("", set()))
            line = min(
                (literal_referents[referent] for referent in referents if referent in literal_referents), default=1
            )
            self._report.errors.setdefault(f"{path}:{line}: {message}", case_name)

    def _find_literal_referents(self, template: str, audience: str) -> tuple[Path | None, dict[PhraseReferent, int]]:
        """Return the template's path, and the line number of each referent in its literal text."""
        if (template, audience) not in self._literal_referent_cache:
            path = self._renderer.repository.find_template(template, self._renderer.lang, audience)
            line_by_referent: dict[PhraseReferent, int] = {}
            tree = self._renderer.environment.parse(self._renderer.repository.get_source(path) if path else "")
            for node in tree.find_all(nodes.TemplateData):
                for offset, line in enumerate(node.data.split("\n")):
                    for _, referents in self._phrase_index.find_mentions(line):
                        line_by_referent |= dict.fromkeys(referents, node.lineno + offset)
            self._literal_referent_cache[template, audience] = path, line_by_referent
        return self._literal_referent_cache[template, audience]


def _find_unused_templates(repository: TemplateRepository, styles: list[str]) -> Iterator[str]:
    directory, builtin_directory = repository.directories[0], repository.directories[-1]
    paths = repository.list_templates(directory)
    referenced_names = {path.stem for path in repository.list_templates(builtin_directory)} | {
        step.say for name in styles for step in repository.resolve_steps(name)
    }
    sources = b"".join(repository.files[path] for path in paths)
    for path in paths:
        parts = path.relative_to(directory).parts
        if parts[0] not in repository.available_languages:
            yield f"{path}:1: this template is never used: it must be in a language directory that has a words.yaml."
        elif len(parts) == 2 and path.stem not in referenced_names and path.name.encode() not in sources:
            yield f"{path}:1: no style or template uses this. {suggest_name(path.stem, sorted(referenced_names))}"


def _find_untranslated_files(renderer: TemplateRenderer) -> Iterator[str]:
    directory, builtin_directory = (
        renderer.repository.directories[0] / renderer.lang,
        renderer.repository.directories[-1] / "en",
    )
    if renderer.lang not in renderer.repository.builtin_languages:
        for path in sorted(directory.rglob("*.*")):
            english_path = builtin_directory / path.relative_to(directory)
            if english_path.is_file() and english_path.read_bytes() == path.read_bytes():
                yield f"{path.relative_to(directory)} is still as in English"


def _find_missing_phrases(renderer: TemplateRenderer) -> Iterator[str]:
    spec, phrases = renderer.lexicon.spec, renderer.lexicon.phrases
    forms = ["noun", "clause", "if", *(["because"] if renderer.lexicon.locale.findings["other"].because else [])]
    yield from (f"hypotheses.{name}" for name in spec.hypothesis_by_id if name not in phrases.hypotheses)
    for finding in spec.findings:
        finding_phrases = phrases.findings.get(finding.id) or FindingPhrases()
        values = {f"states.{state}": finding_phrases.states.get(state) for state in finding.states} or {
            "number": finding_phrases.number
        }
        for key_path, state_phrases in values.items():
            provided_forms = (state_phrases or StatePhrases()).model_dump()
            if missing_forms := [form for form in forms if not provided_forms[form]]:
                yield f"findings.{finding.id}.{key_path}: {', '.join(missing_forms)}"
