"""Build a pack's localized description from its components."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from argxai.explainers.base import implements_protocol
from argxai.io.case_files import extract_findings, read_case_file
from argxai.models.base import RowModel
from argxai.models.outcome import OutcomeModel
from argxai.packs.examples import list_example_files
from argxai.packs.loading import PackComponents
from argxai.protocols import Modality
from argxai.schema.case import SignalHints
from argxai.schema.description import (
    CardDescription,
    Description,
    Example,
    FindingDescription,
    HypothesisDescription,
    MetadataFieldDescription,
    ModalityDescription,
)
from argxai.schema.explanation import Estimate
from argxai.schema.spec import HypothesisSpec
from argxai.verbalization.lexicon import Lexicon, to_display_name


def describe_pack(components: PackComponents, lang: str) -> Description:
    """Return the pack's hypotheses, findings, styles, examples and model card in `lang`.

    Args:
        components: The loaded pack's spec, model, rules and verbalizer.
        lang: Language code, such as `en`.
    """
    spec, card, repository = components.spec, components.spec.card, components.verbalizer.repository
    lexicon = components.verbalizer.get_renderer(lang).lexicon
    phrases = lexicon.phrases
    model_column_ids = (
        {column.id for column in components.get_row_model().columns}
        if implements_protocol(components.model, RowModel)
        else set(spec.finding_by_id if isinstance(components.model, OutcomeModel) else ())
    )
    findings = [
        FindingDescription(
            id=finding.id,
            name=lexicon.get_finding_view(finding.id).name,
            definition=phrases.findings[finding.id].definition if finding.id in phrases.findings else None,
            group=finding.group,
            states=list(finding.states),
            labels={state: lexicon.get_finding_view(finding.id, state).label for state in finding.states},
            mutable=finding.mutable,
            numeric=bool(finding.cuts) or not finding.states,
            unit=finding.unit and phrases.words.get(finding.unit, finding.unit),
            limits=finding.limits,
            in_model=finding.id in model_column_ids,
            measured=finding.measured,
        )
        for finding in spec.findings
    ]
    return Description(
        id=spec.id,
        version=components.version,
        title=phrases.title or to_display_name(spec.id),
        mode=spec.mode,
        input=spec.input,
        hypotheses=[_describe_hypothesis(lexicon, hypothesis) for hypothesis in spec.hypotheses],
        findings=findings,
        groups={
            finding.group: phrases.groups.get(finding.group, to_display_name(finding.group))
            for finding in spec.findings
            if finding.group
        },
        links=list(spec.links),
        forbidden=list(spec.forbidden),
        thresholds=spec.thresholds,
        styles={
            name: lexicon.localize_text(repository.load_style(name).description)
            for name in repository.list_public_styles()
        },
        languages=repository.languages,
        modality=_describe_modality(components, lang),
        figure=spec.figure is not None,
        examples=_describe_examples(components, lexicon),
        card=CardDescription(
            intended_use=lexicon.localize_text(card.intended_use),
            limits=[lexicon.localize_text(limit) for limit in card.limits],
            credit=card.credit,
            accuracy=card.accuracy,
            evaluated_on=card.evaluated_on,
            measured=lexicon.localize_text(card.measured) or None,
            metrics=card.metrics,
        ),
    )


def _describe_hypothesis(lexicon: Lexicon, hypothesis: HypothesisSpec) -> HypothesisDescription:
    return HypothesisDescription(
        id=hypothesis.id,
        name=lexicon.build_hypothesis_view(Estimate(id=hypothesis.id, probability=0), "expert").name,
        subtypes=[_describe_hypothesis(lexicon, subtype) for subtype in hypothesis.subtypes],
    )


def _describe_modality(components: PackComponents, lang: str) -> ModalityDescription:
    modality = components.modality
    file_help, metadata_fields = "", []
    if modality.has_recordings:
        texts = components.verbalizer.repository.load_messages(lang).texts
        file_help = texts.get(f"file_help.{components.spec.input}", ", ".join(modality.media_types))
        metadata_fields = _describe_metadata_fields(modality, texts)
    return ModalityDescription(
        has_recordings=modality.has_recordings,
        media_types=dict(modality.media_types),
        file_help=file_help,
        is_audible=modality.encode_audio is not None,
        metadata_fields=metadata_fields,
    )


def _describe_metadata_fields(modality: Modality, texts: Mapping[str, str]) -> list[MetadataFieldDescription]:
    model_fields = modality.metadata_model.model_fields
    field_names = modality.workbench_fields
    if field_names is None:
        inherited_names = {inherited_field.name for inherited_field in fields(SignalHints)}
        field_names = [name for name in model_fields if name not in inherited_names]
    if not field_names:
        return []
    model_schema = modality.metadata_model.model_json_schema()
    descriptions = []
    for field_name in field_names:
        field_info = model_fields[field_name]
        form_name = field_info.alias or field_name
        value_schema = _resolve_value_schema(model_schema["properties"][form_name], model_schema)
        default_label = field_info.title or field_info.description or to_display_name(form_name)
        value_type = value_schema.get("type")
        descriptions.append(
            MetadataFieldDescription(
                name=form_name,
                label=texts.get(f"metadata_fields.{form_name}", default_label),
                type=value_type if value_type in ("number", "integer", "boolean", "array") else "string",
                choices=[str(choice) for choice in value_schema.get("enum", ())],
            )
        )
    return descriptions


def _resolve_value_schema(field_schema: dict[str, Any], model_schema: dict[str, Any]) -> dict[str, Any]:
    """Return the JSON Schema of a field's non-null value, with a reference to an enum resolved."""
    value_schema: dict[str, Any] = next(
        variant for variant in field_schema.get("anyOf", [field_schema]) if variant.get("type") != "null"
    )
    if reference := value_schema.get("$ref"):
        value_schema = model_schema["$defs"][reference.rpartition("/")[2]]
    return value_schema


def _describe_examples(components: PackComponents, lexicon: Lexicon) -> list[Example]:
    if components.modality.has_recordings:
        return [
            Example(
                id=name,
                title=lexicon.localize_text({"en": to_display_name(name)}),
                findings={},
                files=[path.name for path in files],
            )
            for name, files in list_example_files(components).items()
        ]
    examples = []
    for [path] in list_example_files(components).values():
        document = read_case_file(path)
        title = (document.get("title") if isinstance(document, dict) else None) or to_display_name(path.stem)
        title = lexicon.localize_text(title if isinstance(title, dict) else {"en": title})
        examples.append(
            Example.model_validate({"id": path.stem, "title": title, "findings": extract_findings(document)})
        )
    return examples
