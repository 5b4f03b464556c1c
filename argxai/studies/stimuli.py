"""Build each case's variant for every condition. Evidence is computed once per method and verbalized per condition."""

import base64
import hashlib
from collections.abc import Iterator, Mapping, Sequence
from copy import replace
from typing import cast

import numpy as np

from argxai.argumentation.evaluation import CaseEvaluation
from argxai.options import StimulusOptions
from argxai.pack import Pack
from argxai.protocols import resolve_lazy
from argxai.schema.base import localize_text
from argxai.schema.evidence import Attribution, Background
from argxai.schema.explanation import Audience, Prediction, Sentence
from argxai.schema.spec import PackSpec
from argxai.schema.standards import compute_predicted_mask
from argxai.studies.cases import SelectedCase, format_case_report
from argxai.studies.design import CONTROL_STYLE, Design
from argxai.studies.replication import STYLE_PREFIX, add_second_changes, iter_replication_violations
from argxai.studies.study import StudyCase, StudyCondition, Variant, Words
from argxai.verbalization.planning import classify_situation, select_hypotheses
from argxai.verbalization.styles import HypothesisSelector

_CONTROL_MODEL_STYLE = "study_control"
_SUPPORTED_SELECTORS: tuple[HypothesisSelector, ...] = ("accepted", "contenders", "leaning")


def make_blinded_id(prefix: str, *content: object) -> str:
    """Return an opaque id that changes with its content, so that an answer is never matched to a different text.

    Args:
        prefix: The text that precedes the eight base32 characters of the hash.
        *content: The values whose `repr` is hashed.
    """
    return prefix + base64.b32encode(hashlib.sha256(repr(content).encode()).digest())[:8].decode().lower()


def get_predicted_hypotheses(spec: PackSpec, prediction: Prediction) -> list[str]:
    """Return the hypotheses that the model decides for, most probable first, regardless of the verdict.

    Args:
        spec: Supplies the mode and the thresholds.
        prediction: The model's prediction for a case.
    """
    probabilities = np.array([[prediction.probability(name) for name in spec.hypothesis_ids]])
    is_predicted = dict(zip(spec.hypothesis_ids, compute_predicted_mask(spec, probabilities)[0], strict=True))
    return [estimate.id for estimate in prediction.hypotheses if is_predicted[estimate.id]]


def _find_control_prediction(evaluation: CaseEvaluation) -> Background | None:
    """Return the control model's prediction, or None if the method did not request one."""
    backgrounds = (
        evidence_item for evidence_item in evaluation.case_graph.evidence if isinstance(evidence_item, Background)
    )
    return next((evidence_item for evidence_item in backgrounds if evidence_item.topic == "control"), None)


class StimulusBuilder:
    """Accumulates the cases, variants, media files and stimulus warnings of a study."""

    def __init__(self, design: Design, pack: Pack, texts_by_language: Mapping[str, Words]) -> None:
        """Create a builder with no cases.

        Args:
            design: Supplies the methods and the replication and alert settings.
            pack: Evaluates and verbalizes the cases.
            texts_by_language: The questionnaire texts of each language in the study.
        """
        self._design, self._pack, self._texts_by_language = design, pack, texts_by_language
        self._verbalizer = pack.verbalizer
        # Any change to the design or the questionnaire changes every id.
        self._salt = make_blinded_id("", design.model_dump_json(exclude={"exports", "media_url"}), texts_by_language)
        self.cases: list[StudyCase] = []
        self.variants: list[Variant] = []
        self.media: dict[str, bytes] = {}
        self.variants_by_warning: dict[tuple[str, str], list[Variant]] = {}  # keyed by (code, text)

    def add_case(self, selected_case: SelectedCase, conditions: Sequence[StudyCondition]) -> None:
        """Evaluate a case and append one variant per condition.

        Args:
            selected_case: The case, with its name and true diagnosis.
            conditions: All conditions of the study.
        """
        methods = dict.fromkeys(
            condition.levels.get("method") for condition in conditions if condition.levels["style"] != CONTROL_STYLE
        )
        evaluations = {method: self._evaluate_case(selected_case, method) for method in methods or [None]}
        default_evaluation = next(iter(evaluations.values()))
        case = self._build_study_case(selected_case, default_evaluation.case_graph.prediction)
        self.cases.append(case)
        figure_files: dict[tuple[str | None, ...], str] = {}
        for condition in conditions:
            levels = condition.levels
            evaluation, options = evaluations.get(levels.get("method"), default_evaluation), self._build_options(levels)
            control_prediction = None if options.style == CONTROL_STYLE else _find_control_prediction(evaluation)
            sentences = self._render_sentences(evaluation, options, control_prediction)
            text = " ".join(sentence.text for sentence in sentences)
            figure_key = (
                (levels.get("method"), options.lang, options.audience) if levels.get("figure") == "shown" else ()
            )
            if figure_key and figure_key not in figure_files:
                figure_png = self._pack.figure(selected_case.case, self._pack.verbalize(evaluation, options), "png")
                figure_files[figure_key] = self._store_media(figure_png, "png")
            texts = self._texts_by_language[options.lang]
            hypothesis_ids = (
                [control_prediction.hypothesis]
                if control_prediction
                else get_predicted_hypotheses(self._pack.spec, case.prediction)
            )
            diagnosis_text = self._verbalizer.get_renderer(options.lang).lexicon.locale.format_list(
                texts.hypotheses[hypothesis_id] for hypothesis_id in hypothesis_ids
            )
            variant = Variant(
                id=make_blinded_id("v", case.id, condition.name, text, figure_files.get(figure_key)),
                case=case.id,
                condition=condition.name,
                diagnosis=texts.model_diagnosis.replace("{diagnosis}", diagnosis_text or texts.no_diagnosis, 1),
                text=text,
                figure=figure_files.get(figure_key),
                arguments=list(
                    dict.fromkeys(argument_id for sentence in sentences for argument_id in sentence.arguments)
                ),
            )
            self.variants.append(variant)
            for warning_key in self._iter_warnings(evaluation, options, sentences, control_prediction):
                self.variants_by_warning.setdefault(warning_key, []).append(variant)

    def _render_sentences(
        self, evaluation: CaseEvaluation, options: StimulusOptions, control_prediction: Background | None
    ) -> list[Sentence]:
        if control_prediction:  # The main model's reasons, uncertainty and accuracy do not apply to the control model.
            verbalization = self._verbalizer.render_style(
                self._verbalizer.create_render_context(evaluation, replace(options, style=_CONTROL_MODEL_STYLE))
            )
            rival_doubt_ids = {doubt.id for doubt in evaluation.undecided_rivals.values()}
            return [
                sentence
                for sentence in verbalization.sentences
                if sentence.role in ("alert", "notice", "body") and rival_doubt_ids.isdisjoint(sentence.arguments)
            ]
        render_context = self._verbalizer.create_render_context(evaluation, options)
        return (
            self._verbalizer.add_safety_sentences(render_context, [])
            if options.style == CONTROL_STYLE
            else self._verbalizer.render_style(render_context)
        ).sentences

    def _evaluate_case(self, selected_case: SelectedCase, method: str | None) -> CaseEvaluation:
        if method in self._design.methods:
            return self._pack.evaluate(selected_case.case, options=self._design.methods[method])
        evaluation = self._pack.evaluate(selected_case.case, method=method)
        if self._design.replication:
            add_second_changes(self._pack, evaluation)
        return evaluation

    def _build_options(self, levels: Mapping[str, str]) -> StimulusOptions:
        style = levels["style"]
        return StimulusOptions(
            style=STYLE_PREFIX + style if self._design.replication and style != CONTROL_STYLE else style,
            lang=levels["lang"],
            audience=cast(Audience, levels["audience"]),
            reasons=int(levels["reasons"]) if "reasons" in levels else None,
            alerts=self._design.shows_alerts,
            doubt=levels["uncertainty"] == "shown",
        )

    def _build_study_case(self, selected_case: SelectedCase, prediction: Prediction) -> StudyCase:
        custom_report = {"en": selected_case.report} if isinstance(selected_case.report, str) else selected_case.report
        report = {
            lang: localize_text(custom_report, lang).strip()
            if custom_report
            else format_case_report(selected_case.case, self._verbalizer.get_renderer(lang).lexicon)
            for lang in self._texts_by_language
        }
        media_files = list(self._render_recordings(selected_case))
        return StudyCase(
            id=make_blinded_id("c", self._salt, selected_case.name, selected_case.case.findings, report, media_files),
            name=selected_case.name,
            simulated=selected_case.simulated,
            diagnosis=selected_case.diagnosis,
            findings=selected_case.case.findings | selected_case.case.measurements,
            prediction=prediction,
            model_right=None
            if selected_case.diagnosis is None
            else selected_case.diagnosis in get_predicted_hypotheses(self._pack.spec, prediction),
            report=report,
            media=media_files,
        )

    def _render_recordings(self, selected_case: SelectedCase) -> Iterator[str]:
        for recording in selected_case.case.recordings:
            yield self._store_media(
                self._pack.draw_trace(replace(selected_case.case, recordings=(recording,)), "png"), "png"
            )
            if encode_audio := self._pack.modality.encode_audio:
                yield self._store_media(resolve_lazy(encode_audio)(recording), "wav")

    def _store_media(self, content: bytes, suffix: str) -> str:
        file_name = f"{make_blinded_id('m', hashlib.sha256(content).hexdigest())}.{suffix}"
        self.media[file_name] = content
        return file_name

    def _iter_warnings(
        self,
        evaluation: CaseEvaluation,
        options: StimulusOptions,
        sentences: Sequence[Sentence],
        control_prediction: Background | None,
    ) -> Iterator[tuple[str, str]]:
        situation = classify_situation(evaluation.issue_verdicts[0])
        if situation == "unreadable":
            yield "cannot_be_true", "The model cannot read the case, so its diagnosis means nothing"
        elif not options.doubt and not control_prediction and evaluation.issue_verdicts[0].winner is None:
            yield "doubt_hidden", "The verdict is undecided, but uncertainty is hidden"
        if not options.alerts and any(
            raised_alert.alert.severity in ("emergency", "urgent") for raised_alert in evaluation.alerts
        ):
            yield "alert_hidden", "An emergency or urgent alert is left out"
        if control_prediction and control_prediction.hypothesis != evaluation.case_graph.leading_hypothesis:
            yield (
                "other_diagnosis",
                "The comparison model gives another diagnosis than the pack's, so conditions differ in more than the "
                "explanation, and `model_right` does not hold for it",
            )
        if control_prediction or options.style == CONTROL_STYLE:
            return
        body_argument_ids = [
            argument_id for sentence in sentences if sentence.role == "body" for argument_id in sentence.arguments
        ]
        if self._design.replication:
            for violation in iter_replication_violations(evaluation, options.style.removeprefix(STYLE_PREFIX)):
                yield (
                    "cannot_be_true",
                    f"The study's wording cannot be true, as {violation}, so the text departs from it",
                )
        elif not any(sentence.role == "body" for sentence in sentences):
            yield "cannot_be_true", f"Style '{options.style}' has nothing true to say, so there is no explanation"
        elif options.reasons and self._has_insufficient_reasons(evaluation, options, body_argument_ids):
            yield (
                "cannot_be_true",
                f"The true reasons that can be given for a diagnosis are fewer than {options.reasons}",
            )

    def _has_insufficient_reasons(
        self, evaluation: CaseEvaluation, options: StimulusOptions, cited_argument_ids: Sequence[str]
    ) -> bool:
        """Return whether a supported diagnosis has fewer cited reasons than `options` requests.

        Rivals are exempt, since the text gives reasons for a rival only if there are any.
        """
        situation = classify_situation(evaluation.issue_verdicts[0])
        supported_hypotheses = {
            hypothesis for selector in _SUPPORTED_SELECTORS for hypothesis in select_hypotheses(evaluation, selector)
        }
        explained_hypotheses = {
            hypothesis
            for step in self._verbalizer.repository.resolve_steps(options.style)
            if step.pick in ("reasons", "all") and options.audience in step.audiences and situation in step.when
            for hypothesis in select_hypotheses(evaluation, step.about)
        }
        evidence = [evaluation.graph_builder.arguments[argument_id].evidence for argument_id in set(cited_argument_ids)]
        attributed_hypotheses = [
            evidence_item.hypothesis
            for evidence_item in evidence
            if isinstance(evidence_item, Attribution) and evidence_item.weight > 0
        ]
        return any(
            attributed_hypotheses.count(hypothesis) < (options.reasons or 0)
            for hypothesis in explained_hypotheses & supported_hypotheses
        )
