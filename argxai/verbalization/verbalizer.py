"""Turn an evaluation into sentences: alerts, doubts, the style's body, notices and the caveat."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from argxai.argumentation.evaluation import CaseEvaluation
from argxai.argumentation.schemes import SchemeRegistry
from argxai.argumentation.withholding import withhold_invalid_probabilities
from argxai.io.documents import read_layered_document
from argxai.options import ExplainOptions
from argxai.schema.errors import PackError
from argxai.schema.explanation import Alert, Prediction, Reason, RiskDecision, Role, Sentence, Verdict, Wording
from argxai.schema.graph import Graph
from argxai.schema.phrases import Phrases
from argxai.schema.spec import PackSpec
from argxai.verbalization.graph_text import render_argument_text, verbalize_graph
from argxai.verbalization.lexicon import Lexicon, extract_fallback_phrases
from argxai.verbalization.linked import add_linked_text
from argxai.verbalization.phrase_validation import find_phrase_errors
from argxai.verbalization.render_context import RenderContext
from argxai.verbalization.safety_sentences import SafetySentenceBuilder
from argxai.verbalization.template_renderer import TemplateRenderer
from argxai.verbalization.template_repository import TemplateRepository, read_template_files
from argxai.verbalization.word_limit import render_within_limit


class VerbalizationResult(NamedTuple):
    """The rendered verdicts, alerts, notices and sentences of one evaluation."""

    verdicts: list[Verdict]
    alerts: list[Alert]
    notices: list[Alert]
    sentences: list[Sentence]
    wording: Wording
    decision: RiskDecision | None
    prediction: Prediction  # without the probabilities that are invalid


class Verbalizer:
    """Generates the text of one pack's explanations."""

    def __init__(
        self,
        spec: PackSpec,
        schemes: SchemeRegistry,
        pack_directory: Path | None,
        phrases: Mapping[str, Phrases],
        template_directory: Path | None,
        modality_family: str | None = None,
        model_families: Iterable[str] = (),
    ) -> None:
        """Set up the search paths for templates and phrases.

        Args:
            spec: The pack's specification, which defines its hypotheses and findings.
            schemes: The argument schemes, which supply names and critical questions.
            pack_directory: The pack's directory, or None for an in-memory pack.
            phrases: In-memory phrases by language code.
            template_directory: Custom templates and phrases that override the pack's.
            modality_family: The template family of the input modality, which is searched after that of the pack.
            model_families: The template families of the model, which are searched between those two.
        """
        self._spec = spec
        self._schemes = schemes
        self._phrases = phrases
        self._custom_phrase_directories = [template_directory / "phrases" / spec.id] if template_directory else []
        self._phrase_directories = [
            *self._custom_phrase_directories,
            *([pack_directory / "phrases"] if pack_directory else []),
        ]
        self._pack_phrase_files = read_template_files(pack_directory / "phrases") if pack_directory else {}
        directories = [
            *([template_directory] if template_directory else []),
            *([pack_directory / "templates"] if pack_directory else []),
        ]
        families = [family for family in (*spec.template_families, *model_families, modality_family) if family]
        self.repository = TemplateRepository(directories, families)
        self._renderers: dict[str, TemplateRenderer] = {}

    def load_phrases(self, lang: str, overrides: Mapping[str, Any] | None = None) -> Phrases:
        """Return the pack's phrases in `lang`, with missing ones generated from another language's names.

        Args:
            lang: Language code, such as `en`.
            overrides: Phrases that take precedence over all files.

        Raises:
            PackError: If the phrases are invalid.
        """
        files = self.repository.files | self._pack_phrase_files
        available_languages = {
            *self._phrases,
            *(path.stem for path in files if path.parent in self._phrase_directories),
        }
        layers: list[Path | Mapping[str, Any]] = [directory / f"{lang}.yaml" for directory in self._phrase_directories]
        if lang in self._phrases:
            layers.append(self._phrases[lang].model_dump(exclude_defaults=True))
        fallback_language = "en" if "en" in available_languages else min(available_languages, default=lang)
        if fallback_language != lang and (
            lang not in available_languages or lang not in self.repository.builtin_languages
        ):
            layers.append(
                extract_fallback_phrases(self.load_phrases(fallback_language)).model_dump(exclude_defaults=True)
            )
        return read_layered_document([overrides, *layers] if overrides else layers, files, Phrases, PackError)

    def get_renderer(self, lang: str) -> TemplateRenderer:
        """Return the cached renderer for `lang`, creating it on first use.

        Args:
            lang: Language code, such as `en`.

        Raises:
            PackError: If custom phrases name an unknown hypothesis, finding or state.
            OptionError: If the pack does not support `lang`.
        """
        if lang not in self._renderers:
            for path in (directory / f"{lang}.yaml" for directory in self._custom_phrase_directories):
                custom_phrases = read_layered_document([path], self.repository.files, Phrases, PackError)
                if error_message := next(find_phrase_errors(self._spec, custom_phrases), None):
                    raise PackError(f"{path}: {error_message}")
            self._renderers[lang] = self.create_renderer(lang)
        return self._renderers[lang]

    def create_renderer(self, lang: str, overrides: Mapping[str, Any] | None = None) -> TemplateRenderer:
        """Return a new, uncached renderer for `lang`.

        Args:
            lang: Language code, such as `en`.
            overrides: Phrases that take precedence over all files.
        """
        locale = self.repository.load_locale(lang)
        return TemplateRenderer(
            self.repository, Lexicon(self._spec, self.load_phrases(lang, overrides), locale, lang), lang
        )

    def create_render_context(self, evaluation: CaseEvaluation, options: ExplainOptions) -> RenderContext:
        """Return the render context of an evaluation for one language and audience.

        Args:
            evaluation: The case's evidence and labelled argument graph.
            options: Style, language and audience of the text.
        """
        return RenderContext(evaluation, self.get_renderer(options.lang), options)

    def render_graph(self, render_context: RenderContext) -> Graph:
        """Return the public graph, with the text of every statement and argument.

        Args:
            render_context: The evaluation with its language and audience.
        """
        return verbalize_graph(render_context, self._schemes, self._create_safety_builder(render_context))

    def render_argument(self, render_context: RenderContext, argument_id: str) -> str:
        """Return the text of one argument.

        Args:
            render_context: The evaluation with its language and audience.
            argument_id: The argument's id in the evaluation's graph.
        """
        return render_argument_text(
            render_context,
            render_context.evaluation.graph_builder.arguments[argument_id],
            self._schemes,
            self._create_safety_builder(render_context),
        )

    def render_style(self, render_context: RenderContext) -> VerbalizationResult:
        """Return the style's sentences with the safety sentences added, within the style's word limit.

        Args:
            render_context: The evaluation with its language and audience.

        Raises:
            TemplateError: If a template is missing or fails to render.
        """
        name = render_context.options.style
        steps = self.repository.resolve_steps(name)
        result = render_within_limit(render_context, self.repository.load_style(name), steps, self._surround_body)
        return add_linked_text(render_context, result, self.repository.load_style(name).short)

    def add_safety_sentences(self, render_context: RenderContext, body: list[Sentence]) -> VerbalizationResult:
        """Return `body` with alerts, doubts, notices and caveats added around it.

        Args:
            render_context: The evaluation with its language and audience.
            body: The sentences of a style, a dialogue move or a preview.
        """
        return add_linked_text(render_context, self._surround_body(render_context, body))

    def _surround_body(self, render_context: RenderContext, body: list[Sentence]) -> VerbalizationResult:
        options, stimulus_options = render_context.options, render_context.stimulus_options
        safety_builder = self._create_safety_builder(render_context)
        all_alerts = safety_builder.build_alerts()
        alerts = [alert for alert in all_alerts if alert.severity != "info"]
        notices = [alert for alert in all_alerts if alert.severity == "info"]
        notices += safety_builder.build_undecided_rival_notices()
        verdicts, reasons = safety_builder.build_verdicts()

        opening_sentences: list[Sentence] = []
        closing_sentences: list[Sentence] = []
        risk_builder = safety_builder.risk_builder
        if stimulus_options.doubt:
            body = [*risk_builder.render_risks(), *body, *risk_builder.render_base_rates()]
        body = safety_builder.subtype_builder.insert_sentence(body)
        body_text = " ".join(sentence.text for sentence in body)
        if stimulus_options.alerts:
            opening_sentences += _to_sentences(alerts, "alert")
            # A caution follows the top estimate, which precedes the body if the style omits it.
            leading_views = (render_context.top_hypothesis, render_context.variables["subtype"])
            caution_index = next(
                (
                    index
                    for index, sentence in enumerate(body, 1)
                    if any(view and view.estimate in sentence.text for view in leading_views)
                ),
                0,
            )
            body = [*body[:caution_index], *safety_builder.render_cautions(body_text), *body[caution_index:]]
            # The first notice follows the alerts if there are any. The others must not delay the diagnosis.
            # Under an emergency, a patient is told of no open checks.
            opening_count = min(len(alerts), 1)
            if not (options.audience == "patient" and render_context.evaluation.has_emergency):
                opening_sentences += _to_sentences(notices[:opening_count], "notice")
                closing_sentences += _to_sentences(notices[opening_count:], "notice")
        if stimulus_options.doubt:
            opening_sentences += safety_builder.describe_contested_findings()
            opening_texts = {sentence.text for sentence in opening_sentences}
            # In multi-label packs, accepted labels precede undecided ones.
            has_accepted_label = any(verdict.status == "accepted" and verdict.label for verdict in verdicts)
            trailing_codes = ("close_call", "often_missed") if has_accepted_label else ("often_missed",)
            trailing_reasons = [reason for reason in reasons if reason.code in trailing_codes]
            if self._spec.measurements:  # the measurements precede whatever concerns only some of the labels
                trailing_reasons = [
                    reason for reason in reasons if any(reason not in verdict.reasons for verdict in verdicts)
                ]
            leading_reasons = (
                reason for reason in reasons if reason.text not in opening_texts and reason not in trailing_reasons
            )
            opening_sentences += _to_sentences(leading_reasons, "doubt")
            body = [
                *body,
                *_to_sentences(trailing_reasons, "doubt"),
                *risk_builder.render_decisive_unknowns(),
                *safety_builder.render_imputation_spread(),
                *risk_builder.render_actions(),
            ]
            opening_sentences += safety_builder.render_missing_estimates(body_text)
            closing_sentences += safety_builder.render_caveats()
        wording = Wording(
            style=options.style,
            lang=options.lang,
            audience=options.audience,
            templates=self.repository.version,
            stimulus=not (stimulus_options.alerts and stimulus_options.doubt),
        )
        sentences = [*opening_sentences, *body, *closing_sentences]
        decision = risk_builder.build_decision() if stimulus_options.doubt else None
        case_graph = render_context.evaluation.case_graph
        prediction, verdicts = withhold_invalid_probabilities(
            self._spec, case_graph.prediction, case_graph.evidence, verdicts
        )
        return VerbalizationResult(verdicts, alerts, notices, sentences, wording, decision, prediction)

    def _create_safety_builder(self, render_context: RenderContext) -> SafetySentenceBuilder:
        return SafetySentenceBuilder(render_context, lambda: self.get_renderer("en"))


def _to_sentences(messages: Iterable[Alert | Reason], role: Role) -> list[Sentence]:
    return [Sentence(text=message.text, arguments=message.arguments, role=role) for message in messages]
