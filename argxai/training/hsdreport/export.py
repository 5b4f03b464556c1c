"""Export a trained network as a pack's ONNX files, spec and phrases."""

from collections.abc import Collection, Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any

import onnx
import torch
from torch import Tensor, nn

from argxai.families.hsdreport.filterbanks import BAND_COUNT, WINDOW_FRAMES
from argxai.families.hsdreport.model import DECODER_FILE_NAME, ENCODER_FILE_NAME, DecoderQueryLayout
from argxai.io.documents import read_document
from argxai.models.base import Floats
from argxai.schema.base import Localized, Schema
from argxai.schema.phrases import HypothesisPhrases, Phrases
from argxai.schema.spec import Finding, HypothesisSpec, ModelCard, ModelSpec, PackSpec
from argxai.training.export import export_onnx
from argxai.training.hsdreport.corpus import VALVE_DISEASES
from argxai.training.hsdreport.lexicon import get_lexicon_path
from argxai.training.hsdreport.network import TOKEN_WIDTH, HSDreportNetwork
from argxai.training.hsdreport.trainer import HSDreportTrainer

_UNREACHABLE_THRESHOLD = 2.0  # disables acceptance of a label
_REJECT_THRESHOLD = 0.2  # low enough that a label with a probability of 1/3 is not reported as absent
_MIN_AUROC_FOR_REJECTION = 0.7  # lower confidence bound; below it, a low probability mostly reflects the base rate


class _PackTextTemplates(Schema):
    phrases: dict[str, Phrases]
    card: ModelCard
    public_caveats: Localized
    public_patient_caveats: Localized
    public_card: ModelCard


class _CalibratedDecoder(nn.Module):
    """The decoder with fixed description embeddings, and an affine calibration of each description's logit."""

    def __init__(self, network: HSDreportNetwork, text_embeddings: Tensor, slope: Floats, intercept: Floats) -> None:
        super().__init__()
        self.decoder, self.texts = network.decoder, nn.Buffer(text_embeddings)
        self.slope, self.intercept = (nn.Buffer(torch.tensor(array.ravel()).float()) for array in (slope, intercept))

    def forward(self, tokens: Tensor, site_codes: Tensor, window_masks: Tensor, query_indices: Tensor) -> Tensor:
        """Return calibrated log odds of shape (mask_count, query_count).

        Args:
            tokens: Shape (window_count, TOKEN_WIDTH).
            site_codes: Shape (window_count,).
            window_masks: Shape (mask_count, window_count).
            query_indices: Shape (query_count,).
        """
        logits: Tensor = self.decoder(tokens[None], site_codes[None], window_masks, self.texts[query_indices])
        return logits * self.slope[query_indices] + self.intercept[query_indices]


@torch.no_grad()
def export_network(
    trainer: HSDreportTrainer, network: HSDreportNetwork, slope: Floats, intercept: Floats
) -> dict[str, bytes]:
    """Return the encoder and the calibrated decoder as ONNX, keyed by file name.

    Args:
        trainer: Supplies the audio encoder, the labels and the descriptions.
        network: The trained network.
        slope: The calibration slopes, of shape (label_count, description_count).
        intercept: The calibration intercepts, of the same shape.
    """
    encoder = deepcopy(network.tokens)
    if not trainer.config.fine_tune:
        encoder.encoder = trainer.audio_features.encoder.cpu()
    banks = torch.zeros(2, BAND_COUNT, WINDOW_FRAMES)
    rhythm_features = torch.zeros(2, len(encoder.mean) - encoder.encoder(banks).shape[1])
    calibrated_decoder = _CalibratedDecoder(
        network,
        network.embed_texts(torch.as_tensor(trainer.text_features.description_indices.ravel())),
        slope,
        intercept,
    )
    example_inputs = (
        torch.zeros(3, TOKEN_WIDTH),
        torch.zeros(3, dtype=torch.long),
        torch.ones(2, 3),
        torch.zeros(4, dtype=torch.long),
    )
    window_axis = {0: "windows"}
    encoder_axes = {"banks": window_axis | {2: "frames"}, "rhythm": window_axis}
    decoder_axes = {
        "tokens": window_axis,
        "sites": window_axis,
        "kept": {0: "masks", 1: "windows"},
        "queries": {0: "queries"},
    }
    decoder = onnx.load_from_string(
        export_onnx(calibrated_decoder, example_inputs, decoder_axes, {"log_odds": {0: "masks", 1: "queries"}})
    )
    labels = trainer.corpus.labels
    parent_labels = {
        labels[descriptor_index]: labels[parent_index]
        for descriptor_index, parent_index in trainer.descriptor_parents.items()
    }
    layout = DecoderQueryLayout(labels=labels, descriptions=slope.shape[1], described=parent_labels)
    onnx.helper.set_model_props(decoder, {"layout": layout.model_dump_json()})
    return {
        ENCODER_FILE_NAME: export_onnx(
            encoder, (banks, rhythm_features), encoder_axes, {"tokens": window_axis, "heart": window_axis}
        ),
        DECODER_FILE_NAME: decoder.SerializeToString(),
    }


def strip_local_path(model_name: str) -> str:
    """Return a model name for the card, which is distributed: a local directory is reduced to its base name.

    Args:
        model_name: A name on the Hugging Face hub, or a directory.
    """
    return Path(model_name).name if Path(model_name).is_dir() else model_name


def build_spec_and_phrases(
    pack_id: str, trainer: HSDreportTrainer, metrics: Mapping[str, Any], is_public: bool
) -> tuple[PackSpec, dict[str, Phrases]]:
    """Build the spec and the phrases of a trained pack.

    Args:
        pack_id: The id of the new pack.
        trainer: Supplies the labels, the lexicon and the configuration.
        metrics: The cross-validation metrics, which determine the labels that may be accepted or rejected.
        is_public: Whether the corpus is CirCor and BMD-HS, whose credits and caveats are then added.

    Returns:
        The spec, and the phrases by language.
    """
    labels, lexicon, label_metrics = trainer.corpus.labels, trainer.lexicon, metrics["labels"]
    templates = read_document(get_lexicon_path("pack_wording"), _PackTextTemplates)
    chance_level_labels = [label for label in labels if not label_metrics[label]["beats_chance"]]
    labels_by_aspect: dict[str, list[str]] = {}
    for label in labels:
        if aspect := lexicon[label].aspect:
            labels_by_aspect.setdefault(aspect, []).append(label)
    descriptors = [label for group in labels_by_aspect.values() for label in group]
    valve_labels = [label for label in VALVE_DISEASES if is_public and label in labels]
    doubt_options = {
        "at_chance": chance_level_labels,
        "often_missed": [
            label
            for label in labels
            if label not in (*chance_level_labels, *descriptors)
            and label_metrics[label]["auroc"][1] < _MIN_AUROC_FOR_REJECTION
        ],
        "adults_only": valve_labels,
        "base_and_apex": list(valve_labels),
        "requires": {
            label: required_label for label in labels if (required_label := lexicon[label].requires) in labels
        },
        "exclusive": list(labels_by_aspect.values()),
    }
    credit = [
        (
            f"Pretrained encoders: {strip_local_path(trainer.config.audio_encoder)} "
            f"and {strip_local_path(trainer.config.text_encoder)}."
        )
    ]
    card = ModelCard(
        intended_use=templates.card.intended_use,
        limits=templates.public_card.limits * is_public + templates.card.limits,
        credit=templates.card.credit + templates.public_card.credit * is_public + credit,
        evaluated_on=len(trainer.corpus.patients),
        measured=_format_metrics_summary(
            templates.public_card if is_public else templates.card,
            metrics,
            set(labels) - set(descriptors) - ({"murmur"} if is_public else set()),
        ),
        metrics=dict(metrics),
    )
    spec = PackSpec(
        id=pack_id,
        mode="multilabel",
        input="audio",
        family="auscultation",
        figure="auscultation",
        model=ModelSpec(kind="hsdreport"),
        explainers={"auscultation_doubt": doubt_options, "auscultation_occlusion": {}},
        hypotheses=tuple(
            HypothesisSpec(
                id=label,
                accept_at=_UNREACHABLE_THRESHOLD if label in chance_level_labels else None,
                reject_at=None if label in descriptors else _REJECT_THRESHOLD,
            )
            for label in labels
        ),
        findings=(Finding(id="age", states=(), mutable=False, unit="years", limits=(0, 120)),),
        card=card,
    )
    phrases = {}
    for language, base_phrases in templates.phrases.items():
        label_phrases = {label: lexicon[label].phrases.get(language, HypothesisPhrases()) for label in labels}
        named_phrases = {
            label: hypothesis_phrases.model_copy(update={"name": hypothesis_phrases.name or lexicon[label].name})
            for label, hypothesis_phrases in label_phrases.items()
        }
        caveats = {
            "caveat": templates.public_caveats[language],
            "patient_caveat": templates.public_patient_caveats[language],
        }
        words = base_phrases.words | {"descriptors": " ".join(descriptors), "at_chance": " ".join(chance_level_labels)}
        phrases[language] = base_phrases.model_copy(
            update={"hypotheses": named_phrases, "words": words} | (caveats if is_public else {})
        )
    return spec, phrases


def _format_metrics_summary(
    card: ModelCard, metrics: Mapping[str, Any], summarized_labels: Collection[str]
) -> Localized:
    """Return the card's sentence on sensitivity: that for a murmur, and its range over `summarized_labels`."""
    percents = {label: round(100 * row["recall"][0]) for label, row in metrics["labels"].items() if row.get("recall")}
    values = [percent for label, percent in percents.items() if label in summarized_labels] or [*percents.values()]
    if not values:
        return {}
    fields = {"murmur": percents.get("murmur", "?"), "lowest": min(values), "highest": max(values)}
    return {language: template.format_map(fields) for language, template in card.measured.items()}
