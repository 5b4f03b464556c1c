"""The Python API, which the command line and the service both call."""

import hashlib
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from copy import copy
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, cast

from argxai import pipeline
from argxai.argumentation.evaluation import CaseEvaluation
from argxai.argumentation.extensions import Semantics
from argxai.argumentation.rules import load_rules
from argxai.argumentation.schemes import SchemeRegistry
from argxai.dialogue.challenges import ChallengeEvaluator
from argxai.io.case_files import is_fhir_resource, read_case_document, read_case_file
from argxai.io.documents import read_document
from argxai.io.findings import FindingsReader
from argxai.io.header_findings import attach_recordings
from argxai.models.base import Model, RowModel
from argxai.models.marginal import MarginalModel
from argxai.models.subtypes import SubtypeModels
from argxai.options import ExplainOptions, parse_options, validate_options
from argxai.packs.description import describe_pack
from argxai.packs.examples import find_example_files, list_example_files, resolve_example_name
from argxai.packs.explainers import ConfiguredExplainer
from argxai.packs.links import attach_linked_case, select_shared_findings
from argxai.packs.loading import PackComponents, find_pack_directory, load_components
from argxai.protocols import FigureContext, FigureFormat, resolve_lazy
from argxai.registry import MOVES
from argxai.schema.base import match_language
from argxai.schema.case import Case, SignalHints, Upload
from argxai.schema.description import Description
from argxai.schema.dialogue import (
    DialogueResponse,
    NextQuestionsResponse,
    Positions,
    RevisionResponse,
    SufficiencyResponse,
    WhyResponse,
)
from argxai.schema.errors import ArgxaiError, CaseError, OptionError, VersionMismatch, suggest_name
from argxai.schema.explanation import Explanation, Prediction
from argxai.schema.messages import Messages
from argxai.schema.phrases import Phrases
from argxai.schema.request import Challenge
from argxai.schema.spec import PackSpec
from argxai.verbalization.verbalizer import Verbalizer

if TYPE_CHECKING:
    from pandas import Series

type CaseLike = Case | Mapping[str, Any] | Series | str | os.PathLike[str] | Sequence[str | os.PathLike[str]]
Challenges = Iterable[Challenge | Mapping[str, Any]]


def load_pack(
    name: str | os.PathLike[str], *, templates: str | os.PathLike[str] | None = None, **model_options: Any
) -> Pack:
    """Load a built-in pack by name, or any pack from its directory.

    Args:
        name: A built-in pack's name, or the path of a pack directory or its `pack.yaml`.
        templates: Directory of styles, templates and phrases that override the built-in ones.
        **model_options: Options for the model, such as `references=` for a directory of reference recordings, or
            `show_rows=True` to let answers cite the individual patients that a pack holds.

    Returns:
        The validated pack.

    Raises:
        OptionError: If `templates` is not a directory.
        PackError: If the pack does not exist or one of its files is invalid.

    Examples:
        >>> load_pack("tloc").predict({"sweating": "present", "upright_only": "yes"}).top
        'syncope'
    """
    if templates is not None and not Path(templates).is_dir():
        raise OptionError(f"templates must be an existing directory, got '{templates}'.", field="templates")
    normalized_options = {
        key: os.fspath(value) if isinstance(value, Path) else value for key, value in model_options.items()
    }
    return Pack(
        load_components(find_pack_directory(name), normalized_options, Path(templates).resolve() if templates else None)
    )


def load_explanation(path: str | os.PathLike[str]) -> Explanation:
    """Load an explanation that was saved as JSON.

    Args:
        path: Path of the JSON file.

    Returns:
        The validated explanation.

    Raises:
        CaseError: If the file is unreadable, invalid or of a newer format.
    """
    return read_document(Path(path), Explanation, CaseError)


class Pack:
    """A diagnostic task with its model, rules and wording. It stores no case data and is thread-safe."""

    def __init__(self, components: PackComponents) -> None:
        """Wrap loaded components. Use `load_pack` or `wrap` to create a pack.

        Args:
            components: The loaded pack's spec, model, rules and verbalizer.
        """
        self._components = components
        self.spec = components.spec
        self.model = components.model
        self.directory = components.directory
        self.version = components.version
        self.family = components.family
        self.modality = components.modality
        self.template_directory = components.template_directory

    def __repr__(self) -> str:
        engine = f" engine={self.model.engine_name}" if isinstance(self.model, MarginalModel) else ""
        return f"<Pack {self.spec.id} {self.version}{engine}>"

    @classmethod
    def from_pack(cls, pack: Pack) -> Self:
        """Return an instance of this class, such as a subclass, that shares everything with `pack`.

        Args:
            pack: A loaded pack.
        """
        return cls(pack._components)

    @classmethod
    def assemble(
        cls, spec: PackSpec, model: Model, phrases: Mapping[str, Phrases] | None = None, rules: Path | None = None
    ) -> Self:
        """Create an in-memory pack.

        Args:
            spec: The pack's specification, which defines its hypotheses and findings.
            model: The model. Its `fingerprint`, if it has one, is hashed into the pack's version.
            phrases: Phrases by language code.
            rules: Path of a rule file.

        Returns:
            A pack whose `directory` is None.

        Raises:
            PackError: If the rule file is invalid.
        """
        rule_set = load_rules(rules, spec) if rules else None
        hash_inputs = [spec.model_dump_json(), getattr(model, "fingerprint", ""), rules.read_bytes() if rules else b""]
        hash_inputs += [language_phrases.model_dump_json() for language_phrases in (phrases or {}).values()]
        version = hashlib.sha256(repr(hash_inputs).encode()).hexdigest()[:16]
        return cls(PackComponents(spec, model, rule_set, version, phrases=phrases))

    @property
    def findings_reader(self) -> FindingsReader:
        """The reader that matches names to the pack's findings and validates their values."""
        return self._components.reader

    @property
    def verbalizer(self) -> Verbalizer:
        """The pack's styles, templates and phrases, for tools that render parts of an explanation."""
        return self._components.verbalizer

    @property
    def schemes(self) -> SchemeRegistry:
        """The argument schemes, including those of the pack and of the template directory."""
        return self._components.schemes

    @property
    def explainers(self) -> Mapping[str, ConfiguredExplainer]:
        """The pack's explainers with their options, by name."""
        return self._components.explainers

    @property
    def subtype_models(self) -> SubtypeModels | None:
        """The models of the classes and of each hypothesis's subtypes, or None if the pack has no subtypes."""
        return self._components.subtype_models

    def replace_explainers(self, explainers: Mapping[str, ConfiguredExplainer]) -> Self:
        """Return a pack that shares this one's model, rules, wording and version, but runs other explainers.

        Args:
            explainers: The explainers with their options, by name.
        """
        pack = copy(self)
        pack._components = copy(self._components)
        pack._components.explainers = explainers
        return pack

    def check_version(self, expected_version: str | None) -> None:
        """Check a version that the caller has pinned.

        Args:
            expected_version: The `pack.version` of an earlier answer, or None for any version.

        Raises:
            VersionMismatch: If the pack has another version.
        """
        if expected_version and expected_version != self.version:
            raise VersionMismatch(
                f"Pack '{self.spec.id}' has version {self.version}, not the pinned {expected_version!s:.100}.",
                field="pack_version",
                cure="Review the new version and pin it, or ask for the pinned one to be served.",
            )

    def get_row_model(self) -> RowModel:
        """Return the model as a `RowModel`.

        Raises:
            OptionError: If the model does not take findings.
        """
        return self._components.get_row_model()

    def get_linked(self, name: str) -> Pack:
        """Return the pack that a link is bound to, and load it on first use.

        Args:
            name: A key of `links` in `pack.yaml`.

        Raises:
            OptionError: If the pack has no such link.
        """
        return Pack(self._components.get_linked(name))

    def link(self, packs: Mapping[str, Pack]) -> Self:
        """Return a pack that uses other packs for some of its links than those that `pack.yaml` names.

        Args:
            packs: Loaded packs by link name.

        Raises:
            ArgxaiError: If there is no such link, or a pack lacks something that its link names.
        """
        pack = copy(self)
        pack._components = self._components.replace_links({name: item._components for name, item in packs.items()})
        return pack

    def attach(
        self, case: CaseLike, name: str, source: CaseLike | Sequence[Upload], hints: SignalHints | None = None
    ) -> Case:
        """Return `case` with the same patient's case of a linked pack, which can then supply findings.

        Args:
            case: This pack's case, in any form that `read` accepts.
            name: A key of `links` in `pack.yaml`.
            source: The linked pack's case, in any form that its `read` accepts, or its uploaded files.
            hints: Sampling rate, unit and sites, where its files do not state them.

        Raises:
            ArgxaiError: If there is no such link, or the linked case is invalid. Its `field` starts with `name`.
        """
        own_case, linked_pack = self.read(case), self.get_linked(name)
        findings = select_shared_findings(self.spec, own_case, name, linked_pack.spec)
        try:
            if isinstance(source, list | tuple) and source and isinstance(source[0], Upload):
                linked_case = linked_pack.read_uploads(cast(Sequence[Upload], source), findings, hints)
            else:
                linked_case = linked_pack.read(cast(CaseLike, source), findings, hints)
            shared_case = linked_pack.findings_reader.read_case(findings)
        except ArgxaiError as error:
            error.message, error.field = f"{name}: {error.message}", ".".join(filter(None, (name, error.field)))
            raise
        return attach_linked_case(self.spec, own_case, name, linked_case, shared_case)

    def list_example_files(self) -> dict[str, list[Path]]:
        """Return the files of each of the pack's examples, by example name."""
        return list_example_files(self._components)

    def resolve_case_files(self, source: str) -> list[Path]:
        """Return the path `source` or, if no such file exists, the files of the example of that name.

        Args:
            source: A path or the name of an example.

        Raises:
            CaseError: If `source` has no suffix and names neither a file nor an example.
        """
        return resolve_example_name(self._components, source) or [Path(source)]

    def resolve_language(self, tag: str) -> str:
        """Return the pack's language code that matches `tag`, or `tag` itself if none does.

        Args:
            tag: A language tag, such as a browser's `de-DE`.
        """
        return match_language(tag, self._components.verbalizer.repository.languages)

    def load_messages(self, lang: str = "en") -> Messages:
        """Return the labels of figures and cards, including those of the pack and of the template directory.

        Args:
            lang: Language code, such as `en`. Untranslated messages are English.

        Raises:
            TemplateError: If a `messages.yaml` is invalid.
        """
        return self.verbalizer.repository.load_messages(self.resolve_language(lang))

    def describe(self, lang: str = "en") -> Description:
        """Return the metadata that a client needs: hypotheses, findings, styles, examples and the model card.

        Args:
            lang: Language code, such as `en`.

        Raises:
            OptionError: If the pack does not support `lang`.
        """
        return describe_pack(self._components, self.resolve_language(lang))

    def read(self, case: CaseLike, findings: Mapping[str, Any] | None = None, hints: SignalHints | None = None) -> Case:
        """Read and validate a case.

        Args:
            case: A findings mapping or a FHIR Bundle, or the path of a case file, a recording, or one patient's
                directory or a list of recordings. A string that names no file may name one of the pack's examples.
            findings: Findings that accompany a recording, such as the age, or a Bundle, such as the episode's signs.
            hints: Sampling rate, unit and sites, where the files do not state them.

        Returns:
            The validated case. A `Case` is returned unchanged.

        Raises:
            CaseError: If the case is unreadable or invalid.
        """
        if isinstance(case, Case):
            return case
        if isinstance(case, list | tuple) and self.modality.has_recordings:
            return self._read_files([Path(path) for path in case], findings, hints)
        if not isinstance(case, str | os.PathLike):
            return self._read_document(case.to_dict() if hasattr(case, "to_dict") else case, findings)
        return self._read_files(
            self.resolve_case_files(case) if isinstance(case, str) else [Path(case)], findings, hints
        )

    def read_example(
        self, name: str, findings: Mapping[str, Any] | None = None, hints: SignalHints | None = None
    ) -> Case:
        """Read one of the pack's examples. Unlike `read`, this never interprets `name` as a path.

        Args:
            name: The example's id, as `describe` lists it.
            findings: Findings that accompany a recording, such as the age.
            hints: Sampling rate, unit and sites, where the files do not state them.

        Returns:
            The validated case.

        Raises:
            OptionError: If the pack has no such example.
        """
        return self._read_files(find_example_files(self._components, name), findings, hints)

    def read_findings(self, document: object) -> Case:
        """Validate a findings document. Unlike `read`, this never interprets a string as a path.

        Args:
            document: `{"findings": {...}}`, the bare findings, a FHIR Bundle, or `{"bundle": {...}}` with any of
                `findings`, `as_of` and `patient`.

        Returns:
            The validated case.

        Raises:
            CaseError: If the findings are invalid, or the pack takes recordings.
        """
        if self.modality.has_recordings:
            raise CaseError(
                f"Pack '{self.spec.id}' explains recordings, not findings.", field="file", cure="Give a file."
            )
        return read_case_document(self._components.reader, document)

    def read_uploads(
        self, uploads: Sequence[Upload], findings: Mapping[str, Any] | None = None, hints: SignalHints | None = None
    ) -> Case:
        """Decode uploaded recordings into a case.

        Args:
            uploads: The open files of one patient.
            findings: Findings that accompany a recording, such as the age.
            hints: Sampling rate, unit and sites, where the files do not state them.

        Returns:
            The case with its recordings and findings.

        Raises:
            CaseError: If a file cannot be decoded, or the pack takes findings.
        """
        if self.modality.read_recordings is None:
            raise CaseError(
                f"Pack '{self.spec.id}' explains findings, not recordings.", field="file", cure="Send JSON."
            )
        findings_case = self._components.reader.read_case(findings or {})
        hints = hints or SignalHints()
        if not isinstance(hints, self.modality.metadata_type):
            hints = self.modality.metadata_type(**{hint.name: getattr(hints, hint.name) for hint in fields(hints)})
        recordings = resolve_lazy(self.modality.read_recordings)(uploads, hints, self.spec)
        return attach_recordings(findings_case, recordings, self._components.reader, self.spec)

    def predict(self, case: CaseLike) -> Prediction:
        """Return the model's probabilities for one case, without an explanation.

        Those that are invalid for a recording, such as noise or a child's, are omitted, and `withheld` says why.

        Args:
            case: A `Case`, a findings mapping, a file path or an example name; see `read`.
        """
        return self.predict_many([case])[0]

    def predict_many(self, cases: Iterable[CaseLike]) -> list[Prediction]:
        """Return one prediction per case, in input order. Cases of findings share a single model call.

        Args:
            cases: Cases in any form that `read` accepts, or a pandas DataFrame with one case per row.
        """
        if hasattr(cases, "iterrows"):
            cases = cast(Any, cases).to_dict("records")
        supplied_cases = [
            ChallengeEvaluator(self._components, case, ExplainOptions()).case if case.linked else case
            for case in map(self.read, cases)
        ]
        return pipeline.predict_valid_probabilities(self._components, supplied_cases)

    def explain(self, case: CaseLike, **options: Any) -> Explanation:
        """Explain the model's prediction for a case.

        Args:
            case: A `Case`, a findings mapping, a file path or an example name; see `read`.
            **options: The fields of `argxai.options.ExplainOptions`, such as `style`, `lang` and `challenges`.

        Returns:
            The prediction, verdict, evidence, argument graph and text.

        Raises:
            CaseError: If the case is invalid.
            OptionError: If an option names an unknown style, language, hypothesis or explainer.
        """
        explain_options = self._parse_options(options)
        evaluation = ChallengeEvaluator(self._components, self.read(case), explain_options).evaluate()
        return self.verbalize(evaluation, explain_options)

    def evaluate(self, case: CaseLike, **options: Any) -> CaseEvaluation:
        """Return the evidence and the labelled argument graph: the language-independent stage of `explain`.

        Args:
            case: A `Case`, a findings mapping, a file path or an example name; see `read`.
            **options: The fields of `argxai.options.ExplainOptions`, such as `style`, `lang` and `challenges`.
        """
        return ChallengeEvaluator(self._components, self.read(case), self._parse_options(options)).evaluate()

    def verbalize(self, evaluation: CaseEvaluation, options: ExplainOptions) -> Explanation:
        """Return the explanation for an evaluation: the text-generating stage of `explain`.

        Args:
            evaluation: The case's evidence and labelled argument graph.
            options: Style, language and audience of the text.
        """
        return pipeline.build_explanation(self._components, evaluation, options)

    def figure(self, case: Case, explanation: Explanation, format: FigureFormat = "svg") -> bytes:
        """Draw the pack's figure for an explanation, such as a murmur diagram, or else the findings' weights.

        Args:
            case: The case, as returned by `read`.
            explanation: The explanation of `case`.
            format: The image format.

        Returns:
            The encoded image.

        Raises:
            OptionError: If the pack takes recordings and defines no figure.
        """
        if self.spec.figure is None and not self.modality.has_recordings:
            from argxai.packs.weights_figure import draw_case_weights

            return draw_case_weights(self.verbalizer, explanation, format)
        if self.spec.figure is None:
            raise OptionError(
                f"Pack '{self.spec.id}' has no figure.",
                field="figure",
                cure="Request the argument map (format svg) instead.",
            )
        context = FigureContext(
            model=self.model,
            case=case,
            explanation=explanation,
            phrases=self.verbalizer.get_renderer(explanation.wording.lang).lexicon.phrases,
            messages=self.load_messages(explanation.wording.lang),
            format=format,
        )
        return resolve_lazy(self.family.figures[self.spec.figure])(context)

    def draw_trace(self, case: Case, format: FigureFormat = "svg") -> bytes:
        """Draw a case's first recording without model annotations.

        Args:
            case: The case, as returned by `read`.
            format: The image format.

        Returns:
            The encoded image.

        Raises:
            OptionError: If the case has no recording.
        """
        if not case.recordings:
            raise OptionError(f"Pack '{self.spec.id}' explains findings, and has no recording to draw.", field="trace")
        return resolve_lazy(self.modality.draw_input)(case.recordings[0], format)

    def run_move(self, name: str, case: CaseLike, /, **keywords: Any) -> DialogueResponse:
        """Return the answer to any dialogue move. `why`, `what_if` and the others are typed forms of this method.

        Args:
            name: The move's name, as in its command and route.
            case: A `Case`, a findings mapping, a file path or an example name; see `read`.
            **keywords: The move's own parameters, and the fields of `argxai.options.ExplainOptions`.

        Raises:
            OptionError: If there is no such move, or a parameter or an option is invalid.
        """
        if name not in (move_names := MOVES.list_names()):
            raise OptionError(f"There is no dialogue move '{name[:100]}'.", cure=suggest_name(name, move_names))
        move = MOVES.load_extension(name)
        parameters = {key: keywords.pop(key) for key in move.request_type.model_fields if key in keywords}
        request = validate_options(parameters, move.request_type)
        response: DialogueResponse = move.respond(
            self._components, self.read(case), self._parse_options(keywords), request
        )
        return response

    def why(self, case: CaseLike, hypothesis: str | None = None, **options: Any) -> WhyResponse:
        """Return the supporting, opposing and missing evidence for a hypothesis.

        Args:
            case: A `Case`, a findings mapping, a file path or an example name; see `read`.
            hypothesis: The hypothesis to examine. Defaults to `target`, or else to the most probable one.
            **options: The fields of `argxai.options.ExplainOptions`, such as `style`, `lang` and `challenges`.

        Raises:
            OptionError: If the pack has no such hypothesis.
        """
        return cast(WhyResponse, self.run_move("why", case, hypothesis=hypothesis, **options))

    def what_if(self, case: CaseLike, changes: Mapping[str, Any], **options: Any) -> RevisionResponse:
        """Return how the verdict and the argument labels would change under different findings.

        Args:
            case: A `Case`, a findings mapping, a file path or an example name; see `read`.
            changes: New values by finding name. None makes a finding unknown.
            **options: The fields of `argxai.options.ExplainOptions`, such as `style`, `lang` and `challenges`.

        Raises:
            OptionError: If `changes` is empty.
        """
        return cast(RevisionResponse, self.run_move("what-if", case, changes=dict(changes), **options))

    def challenge(self, case: CaseLike, challenges: Challenges, **options: Any) -> RevisionResponse:
        """Return the explanation relabelled under the challenges, and what they changed.

        Args:
            case: A `Case`, a findings mapping, a file path or an example name; see `read`.
            challenges: Every challenge made so far, in order.
            **options: The fields of `argxai.options.ExplainOptions`, such as `style`, `lang` and `challenges`.

        Raises:
            OptionError: If a challenge names an unknown argument or critical question.
            LimitError: If there are more than `MAX_CHALLENGES` challenges.
        """
        return cast(RevisionResponse, self.run_move("challenge", case, challenges=challenges, **options))

    def next(self, case: CaseLike, limit: int | None = None, **options: Any) -> NextQuestionsResponse:
        """Return the unknown findings to ask about next, ranked, and whether to stop asking.

        Args:
            case: A `Case`, a findings mapping, a file path or an example name; see `read`.
            limit: Maximum number of questions, or None for all.
            **options: The fields of `argxai.options.ExplainOptions`, such as `style`, `lang` and `challenges`.
        """
        return cast(NextQuestionsResponse, self.run_move("next", case, limit=limit, **options))

    def sufficient(self, case: CaseLike, **options: Any) -> SufficiencyResponse:
        """Return a small subset of findings that gives the same verdict, and the single changes that overturn it.

        Args:
            case: A `Case`, a findings mapping, a file path or an example name; see `read`.
            **options: The fields of `argxai.options.ExplainOptions`, such as `style`, `lang` and `challenges`.
        """
        return cast(SufficiencyResponse, self.run_move("sufficient", case, **options))

    def positions(
        self,
        case: CaseLike,
        semantics: Semantics = "preferred",
        **options: Any,
    ) -> Positions:
        """Return the extensions of the case's argument graph. An undecided case has several.

        Args:
            case: A `Case`, a findings mapping, a file path or an example name; see `read`.
            semantics: The argumentation semantics.
            **options: The fields of `argxai.options.ExplainOptions`, such as `style`, `lang` and `challenges`.
        """
        return cast(Positions, self.run_move("positions", case, semantics=semantics, **options))

    def _parse_options(self, keywords: Mapping[str, Any]) -> ExplainOptions:
        self.check_version(keywords.get("pack_version"))
        lang = keywords.get("lang")
        return parse_options({**keywords, "lang": self.resolve_language(lang)} if isinstance(lang, str) else keywords)

    def _read_document(self, document: object, findings: Mapping[str, Any] | None) -> Case:
        return self.read_findings(
            {"bundle": document, "findings": findings} if is_fhir_resource(document) else document
        )

    def _read_files(
        self, input_paths: Sequence[Path], findings: Mapping[str, Any] | None, hints: SignalHints | None
    ) -> Case:
        if not self.modality.has_recordings:
            return self._read_document(read_case_file(input_paths[0]), findings)
        list_files = resolve_lazy(self.modality.list_input_files)
        with ExitStack() as stack:
            try:
                paths = dict.fromkeys(file_path for path in input_paths for file_path in list_files(path))
                uploads = [Upload(file_path.name, stack.enter_context(file_path.open("rb"))) for file_path in paths]
            except OSError as error:
                raise CaseError(f"Cannot read {error.filename}: {error.strerror}.") from None
            return self.read_uploads(uploads, findings, hints)
