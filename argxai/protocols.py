"""The four extension points: `Modality`, `ModelFamily`, `Explainer` and `DialogueMove`.

Each is a declaration. A built-in one is listed in `argxai.registry`, and a plug-in provides one through an entry point.
A field of type `Lazy` also accepts an import path, which keeps slow libraries out of commands that do not use them.
"""

import inspect
from annotationlib import Format, ForwardRef
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Literal, cast, get_type_hints

from pydantic import BaseModel, ConfigDict, create_model

from argxai.models.base import Model
from argxai.schema.base import Schema
from argxai.schema.case import Case, Recording, SignalHints, Upload
from argxai.schema.dialogue import DialogueResponse
from argxai.schema.evidence import Evidence
from argxai.schema.explanation import Explanation
from argxai.schema.messages import Messages
from argxai.schema.phrases import Phrases
from argxai.schema.spec import PackSpec

if TYPE_CHECKING:
    from argxai.explainers.base import ExplainerContext
    from argxai.models.embedding_adapter import EmbeddingAdapter
    from argxai.options import ExplainOptions
    from argxai.pack import Pack
    from argxai.packs.loading import PackComponents

type Lazy[Target] = Target | str
"""An object, or its import path in the form `package.module:name`."""

FigureFormat = Literal["svg", "png"]

ExecutionCost = Literal["inline", "thread", "process"]
"""Where the service runs the work: on its event loop (milliseconds), in a thread (up to a second) or in a process."""


@dataclass(frozen=True, kw_only=True)
class FigureContext:
    """The argument of a `FigureFunction`.

    Attributes:
        model: The pack's model.
        case: The explained case.
        explanation: The explanation of `case`.
        phrases: The pack's phrases in the explanation's language, such as the hypotheses' names.
        messages: The labels in that language, including those of the pack's `templates/LANG/messages.yaml`.
        format: The image format to return.
    """

    model: Model
    case: Case
    explanation: Explanation
    phrases: Phrases
    messages: Messages
    format: FigureFormat


type FigureFunction = Callable[[FigureContext], bytes]


def resolve_lazy[Target](reference: Lazy[Target]) -> Target:
    """Return the object that `reference` stands for, importing it if necessary.

    Args:
        reference: An object, or its import path in the form `package.module:name`.
    """
    return cast(Target, resolve_name(reference) if isinstance(reference, str) else reference)


def _list_single_file(path: Path) -> list[Path]:
    return [path]


def _get_file_stem(file_name: str) -> str:
    return Path(file_name).stem


@dataclass(frozen=True, kw_only=True)
class Modality:
    """A kind of input, and how its files become a case. A pack selects one with `input` in `pack.yaml`.

    Attributes:
        read_recordings: Converts the files of one case to recordings. None if a case consists of findings alone.
        media_types: Maps each file suffix that the modality reads to its media type.
        metadata_type: `SignalHints`, or a dataclass derived from it. Each field becomes a command-line flag and a
            form field, and `read_recordings` receives an instance.
        workbench_fields: The metadata fields that the workbench's upload form shows. By default they are those that
            `metadata_type` adds to `SignalHints`.
        list_input_files: Expands a path that the caller gave, such as a directory, to the files of one case.
        get_example_name: Maps a file name in a pack's `examples` directory to the name of its example.
        draw_input: Draws one recording without any model output.
        encode_audio: Encodes one recording as WAV, if the modality is audible.
        template_family: A family of templates that applies to all packs of this modality.
    """

    read_recordings: Lazy[Callable[[Sequence[Upload], Any, PackSpec], Sequence[Recording]]] | None
    media_types: Mapping[str, str] = field(default_factory=dict)
    metadata_type: type[SignalHints] = SignalHints
    workbench_fields: Sequence[str] | None = None
    list_input_files: Lazy[Callable[[Path], Sequence[Path]]] = _list_single_file
    get_example_name: Lazy[Callable[[str], str]] = _get_file_stem
    draw_input: Lazy[Callable[[Recording, FigureFormat], bytes]] = "argxai.figures.trace:draw_recording"
    encode_audio: Lazy[Callable[[Recording], bytes]] | None = None
    template_family: str | None = None

    @property
    def has_recordings(self) -> bool:
        """Whether a case consists of files, with findings such as the age beside them."""
        return self.read_recordings is not None

    @cached_property
    def metadata_model(self) -> type[BaseModel]:
        """The pydantic model that validates the metadata flags and form fields. It is empty without recordings."""
        annotations = get_type_hints(self.metadata_type, include_extras=True)
        definitions: dict[str, Any] = {
            metadata_field.name: (annotations[metadata_field.name], metadata_field.default)
            for metadata_field in (fields(self.metadata_type) if self.has_recordings else ())
        }
        return create_model(self.metadata_type.__name__, __base__=Schema, **definitions)


@dataclass(frozen=True)
class Explainer:
    """A method that derives evidence from a model and a case. A pack selects it under `explainers` in `pack.yaml`.

    Attributes:
        collect_evidence: Takes an `ExplainerContext` and the options as keyword arguments, and yields evidence.
        requires: The runtime-checkable protocol or class that the pack's model must implement.
        options_type: The pydantic model of the options. By default it is derived from the keyword parameters of
            `collect_evidence`, with their annotations and defaults.
        evidence_kinds: The kinds of evidence that it yields whenever a case allows, which `argxai.testing` demands of
            it. None demands evidence of any kind for some case, and an empty tuple demands nothing.
        rebuild_case: For `argxai.testing`: takes the context and the evidence, and returns the changed signal of a
            counterfactual or the occluded signal of a region's attribution, or None if there is no such input.
        compute_reference_distances: For `argxai.testing`: takes the context and a hypothesis id, and returns the
            distance to each eligible `SimilarCase.reference`.
    """

    collect_evidence: Callable[..., Iterable[Evidence]]
    requires: type[Any] | None = None
    options_type: type[BaseModel] | None = None
    evidence_kinds: tuple[str, ...] | None = None
    rebuild_case: Lazy[Callable[[ExplainerContext, Any], Case | None]] | None = None
    compute_reference_distances: Lazy[Callable[[ExplainerContext, str], Mapping[str, float]]] | None = None

    @cached_property
    def options_model(self) -> type[BaseModel]:
        """The pydantic model that validates the options: `options_type`, or else the derived one."""
        if self.options_type:
            return self.options_type
        _, *parameters = inspect.signature(
            self.collect_evidence, annotation_format=Format.FORWARDREF
        ).parameters.values()
        definitions: dict[str, Any] = {
            parameter.name: (
                Any
                if parameter.annotation is parameter.empty or isinstance(parameter.annotation, ForwardRef)
                else parameter.annotation,
                ... if parameter.default is parameter.empty else parameter.default,
            )
            for parameter in parameters
            if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
        }
        accepts_any_keyword = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters)
        config = ConfigDict(
            extra="allow" if accepts_any_keyword else "forbid", arbitrary_types_allowed=True, coerce_numbers_to_str=True
        )
        module_name = getattr(self.collect_evidence, "__module__", __name__)
        return create_model("ExplainerOptions", __config__=config, __module__=module_name, **definitions)


@dataclass(frozen=True, kw_only=True)
class ModelFamily:
    """A kind of model with all that is specific to it. A pack selects one with `model.kind` in `pack.yaml`.

    Attributes:
        load_model: Builds the model from the pack's directory and its parsed `pack.yaml`.
        reads_recordings: Whether the model requires recordings (True) or findings alone (False). None allows both.
        cost: Where the service runs a default explanation. Recordings always run in a process.
        explainers: The family's own explainers, by their name in `pack.yaml`.
        figures: The family's drawings, by the value of `figure` in `pack.yaml`.
        evaluate_dataset: Measures a pack on a data set of recordings, for `argxai evaluate`.
        embedding_adapter: Gives `argxai embeddings build` access to the hidden layers.
        train_commands: Typer command functions, by their name under `argxai train`.
    """

    load_model: Lazy[Callable[[Path, PackSpec], Model]]
    reads_recordings: bool | None = None
    cost: ExecutionCost = "thread"
    explainers: Mapping[str, Lazy[Explainer]] = field(default_factory=dict)
    figures: Mapping[str, Lazy[FigureFunction]] = field(default_factory=dict)
    evaluate_dataset: Lazy[Callable[[Pack, Path], Mapping[str, Any]]] | None = None
    embedding_adapter: Lazy[type[EmbeddingAdapter]] | None = None
    train_commands: Mapping[str, Lazy[Callable[..., None]]] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class DialogueMove[Request: BaseModel, Response: DialogueResponse]:
    """A question or objection that a clinician can put to an explanation. Its route and command are generated.

    Attributes:
        name: The command's name, and the last segment of the route's path.
        summary: One sentence for `--help` and for the OpenAPI document.
        request_type: The move's own parameters, beside the case and the `ExplainOptions`.
        response_type: The answer.
        respond: Computes the answer.
        positional_field: The field of `request_type` that the command takes as an argument instead of a flag.
        required_options: The fields of `ExplainOptions` that a REST request for this move must contain.
        cost: The least isolation that the move needs, whatever the model's own cost.
        examples: Example parameters for the OpenAPI document, by title.
    """

    name: str
    summary: str
    request_type: type[Request]
    response_type: type[Response]
    respond: Callable[[PackComponents, Case, ExplainOptions, Request], Response]
    positional_field: str | None = None
    required_options: tuple[str, ...] = ()
    cost: ExecutionCost = "inline"
    examples: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
