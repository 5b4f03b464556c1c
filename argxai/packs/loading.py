"""Locate a pack directory, and load and validate its components."""

import glob
import os
import re
from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, cast

from argxai.argumentation.rules import RuleSet, load_rules
from argxai.argumentation.schemes import SchemeRegistry
from argxai.explainers.base import implements_protocol
from argxai.io.documents import read_document
from argxai.io.findings import FindingsReader
from argxai.io.hashing import hash_directory
from argxai.io.resources import get_resource_directory
from argxai.models.analysis import AnalyzingModel
from argxai.models.base import Model, RowModel
from argxai.models.measurement import MeasuringModel
from argxai.models.outcome import OutcomeModel
from argxai.models.subtypes import SubtypeModels, create_class_spec, create_subtype_models
from argxai.packs.explainers import ConfiguredExplainer, configure_explainers
from argxai.packs.links import validate_link
from argxai.protocols import Modality, ModelFamily, resolve_lazy
from argxai.registry import FAMILIES, MODALITIES
from argxai.schema.errors import OptionError, PackError, UnknownPack, suggest_name
from argxai.schema.links import LinkSpec
from argxai.schema.phrases import Phrases
from argxai.schema.spec import ModelSpec, PackSpec
from argxai.verbalization.verbalizer import Verbalizer


@dataclass
class PackComponents:
    """A pack's spec, model and rules. Creating one resolves and validates the extensions that the spec names."""

    spec: PackSpec
    model: Model  # of the model's classes; with subtypes, it is then replaced by that of the hypotheses
    rules: RuleSet | None
    version: str
    directory: Path | None = None
    phrases: Mapping[str, Phrases] | None = None  # of an in-memory pack
    template_directory: Path | None = None  # custom directory that overrides the pack's and the built-in templates
    linked: dict[str, PackComponents] = field(default_factory=dict)  # the links that are bound so far, by name
    family: ModelFamily = field(init=False)
    subtype_models: SubtypeModels | None = field(init=False)
    modality: Modality = field(init=False)
    explainers: Mapping[str, ConfiguredExplainer] = field(init=False)

    def __post_init__(self) -> None:
        spec = self.spec
        self.family = FAMILIES.load_extension(spec.model.kind)
        self.modality = MODALITIES.load_extension(spec.input)
        if self.family.reads_recordings not in (None, self.modality.has_recordings):
            expected_input = "recordings" if self.family.reads_recordings else "findings"
            message = f"model.kind '{spec.model.kind}' reads {expected_input}, but input is '{spec.input}'."
            raise PackError(message, field="input")
        measured_ids = [finding.id for finding in spec.findings if finding.measured]
        if measured_ids and not all(implements_protocol(self.model, item) for item in (AnalyzingModel, MeasuringModel)):
            message = f"Finding '{measured_ids[0]}' is measured, but model.kind '{spec.model.kind}' measures nothing."
            raise PackError(message, field="findings")
        self._check_template_family()
        self.subtype_models = create_subtype_models(spec, self.model)
        if self.subtype_models:
            self.model = self.subtype_models.hypothesis_model
        self.explainers = configure_explainers(spec, self.family, self.model)
        if spec.figure is not None and spec.figure not in self.family.figures:
            hint = suggest_name(spec.figure, self.family.figures) if self.family.figures else None
            raise PackError(f"Model kind '{spec.model.kind}' has no figure '{spec.figure}'.", field="figure", cure=hint)

    def _check_template_family(self) -> None:
        family = self.spec.family
        pack_templates = self.directory and self.directory / "templates"
        directories = filter(None, (get_resource_directory("templates"), pack_templates, self.template_directory))
        if family and not any(any(directory.glob(f"*/{glob.escape(family)}/")) for directory in directories):
            hint = f"Correct the name, or add the directory templates/styles/{family} to the pack."
            raise PackError(f"family '{family}' has no styles or templates.", field="family", cure=hint)

    @cached_property
    def reader(self) -> FindingsReader:
        """Return the reader that validates findings against the spec."""
        return FindingsReader(self.spec)

    def get_linked(self, name: str) -> PackComponents:
        """Return the pack that a link is bound to. An unbound link loads the pack that `pack.yaml` names.

        Args:
            name: A key of `spec.links`.

        Raises:
            OptionError: If the pack has no such link.
            PackError: If that pack cannot be loaded, or lacks something that the link names.
        """
        if name not in self.linked:
            source = self._get_link(name).pack or name
            is_relative = self.directory is not None and source not in shipped_packs()
            directory = find_pack_directory(Path(self.directory or "", source) if is_relative else source)
            self._bind_link(name, load_components(directory, {}, self.template_directory))
        return self.linked[name]

    def replace_links(self, linked: Mapping[str, PackComponents]) -> PackComponents:
        """Return a copy that is bound to other packs, and shares everything else.

        Args:
            linked: Loaded packs by link name.
        """
        components = copy(self)
        components.reader, components.verbalizer = self.reader, self.verbalizer  # or else each copy would build its own
        components.linked = dict(self.linked)
        for name, linked_components in linked.items():
            components._bind_link(name, linked_components)
        return components

    def _get_link(self, name: str) -> LinkSpec:
        if name not in self.spec.links:
            hint = suggest_name(name, self.spec.links) if self.spec.links else "Declare it under links in pack.yaml."
            raise OptionError(f"Pack '{self.spec.id}' has no link '{name[:100]}'.", field="linked", cure=hint)
        return self.spec.links[name]

    def _bind_link(self, name: str, components: PackComponents) -> None:
        alert_ids = components.rules.alert_ids if components.rules else frozenset()
        validate_link(name, self._get_link(name), components.spec, alert_ids)
        self.linked[name] = components

    def get_row_model(self) -> RowModel:
        """Return the model as a `RowModel`.

        Raises:
            OptionError: If the model does not take findings, or gives no probabilities.
        """
        if isinstance(self.model, OutcomeModel):
            raise OptionError(f"Pack '{self.spec.id}' gives no probabilities, which this operation requires.")
        if not implements_protocol(self.model, RowModel):
            raise OptionError(
                f"This operation requires a RowModel, but the model of pack '{self.spec.id}' takes no findings."
            )
        return cast(RowModel, self.model)

    @cached_property
    def schemes(self) -> SchemeRegistry:
        """Return the argument schemes, including those of the template and pack directories."""
        return SchemeRegistry(
            *(directory / "schemes" for directory in (self.template_directory, self.directory) if directory)
        )

    @cached_property
    def verbalizer(self) -> Verbalizer:
        """Return the verbalizer for the pack's templates and phrases."""
        return Verbalizer(
            self.spec,
            self.schemes,
            self.directory,
            self.phrases or {},
            self.template_directory,
            self.modality.template_family,
            (self.model.template_family, "outcome") if isinstance(self.model, OutcomeModel) else (),
        )


def shipped_packs() -> list[str]:
    """Return the sorted names of the built-in packs."""
    return sorted(path.parent.name for path in (get_resource_directory("knowledge") / "packs").glob("*/pack.yaml"))


def find_pack_directory(name: str | os.PathLike[str]) -> Path:
    """Return the directory of a pack.

    Args:
        name: A built-in pack's name, or the path of a pack directory or its `pack.yaml`. A built-in name takes
            precedence over a directory of that name: write `./tloc` for the directory.

    Raises:
        UnknownPack: If `name` is not built in and has no `pack.yaml`.
    """
    if isinstance(name, str) and name.casefold() in shipped_packs():
        return get_resource_directory("knowledge") / "packs" / name.casefold()
    path = Path(name).expanduser()
    pack_directory = path.parent if path.name == "pack.yaml" else path
    if not (pack_directory / "pack.yaml").is_file():
        hint = f"{suggest_name(name, shipped_packs())} A custom pack is a directory with a pack.yaml."
        raise UnknownPack(f"There is no pack '{name}'.", field="pack", cure=hint)
    return pack_directory.resolve()


def load_components(
    pack_directory: Path, model_options: Mapping[str, Any], template_directory: Path | None = None
) -> PackComponents:
    """Load and validate a pack's spec, model and rules.

    Args:
        pack_directory: The directory that holds `pack.yaml`.
        model_options: Keys that override the spec's `model` section.
        template_directory: Custom styles, templates and phrases.

    Returns:
        The components, versioned by the directory's content hash.

    Raises:
        PackError: If a file is missing, misnamed or invalid.
    """
    _reject_misnamed_files(pack_directory, template_directory)
    spec = read_document(pack_directory / "pack.yaml", PackSpec)
    if model_options:
        spec = spec.model_copy(update={"model": ModelSpec(**{**spec.model.model_dump(), **model_options})})
    if spec.model.file and not (pack_directory / spec.model.file).is_file():
        raise PackError(
            f"{pack_directory / 'pack.yaml'} names the model file '{spec.model.file}', which does not exist."
        )
    model = resolve_lazy(FAMILIES.load_extension(spec.model.kind).load_model)(pack_directory, create_class_spec(spec))
    if not callable(getattr(model, "predict", None)) or (spec.explainers is None and not hasattr(model, "explainers")):
        raise PackError(
            f"Model kind '{spec.model.kind}' must load an object with `predict` and `explainers`, "
            f"got {type(model).__name__}.",
            field="model.kind",
        )
    rules = load_rules(pack_directory / "rules.yaml", spec) if (pack_directory / "rules.yaml").exists() else None
    return PackComponents(
        spec, model, rules, hash_directory(pack_directory), pack_directory, template_directory=template_directory
    )


def _reject_misnamed_files(pack_directory: Path, template_directory: Path | None) -> None:
    """Reject optional files with nearly correct names, since ignoring them would silently drop red flags.

    Raises:
        PackError: If a rule, phrase, style or scheme file is misnamed.
    """
    matches_rule_file = re.compile(r"rules?\.ya?ml(\.txt)?", re.IGNORECASE).fullmatch
    expected_names = {path: "rules.yaml" for path in pack_directory.iterdir() if matches_rule_file(path.name)}
    for root in filter(None, (pack_directory, pack_directory / "templates", template_directory)):
        for subdirectory in ("phrases", "styles", "schemes"):
            expected_names |= {path: f"{path.stem}.yaml" for path in root.glob(f"{subdirectory}/**/*.yml")}
    for path, expected_name in expected_names.items():
        if path.name != expected_name:
            raise PackError(f"{path} has an unsupported file name.", cure=f"Rename the file to {expected_name}.")
