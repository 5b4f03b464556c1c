"""Pretrained audio and text encoders, loaded by Hugging Face model name or from a directory."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.utils import logging

from argxai.schema.errors import OptionError

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")

_FREQUENCY_RANGE_COUNT = 4


def load_pretrained(auto_class: Any, model_name: str) -> Any:
    """Return a pretrained model, tokenizer or configuration, loaded without running remote code.

    Args:
        auto_class: A `transformers` class with `from_pretrained`.
        model_name: A name on the Hugging Face hub, or a directory.

    Raises:
        OptionError: If loading fails.
    """
    logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        return auto_class.from_pretrained(model_name, trust_remote_code=False)
    except (OSError, ValueError) as error:
        message = f"The model '{model_name}' cannot be loaded: {str(error).splitlines()[0]}"
        raise OptionError(message, cure="Pass the name of a model on the Hugging Face hub, or its directory.") from None


def _load_model(model_name: str, load_weights: bool) -> Any:
    if load_weights:
        return load_pretrained(AutoModel, model_name)
    torch.manual_seed(0)
    return AutoModel.from_config(load_pretrained(AutoConfig, model_name))  # type: ignore[no-untyped-call]


class AudioEncoder(nn.Module):
    """The first stages of a ResNet, with each stage's activations averaged over time in four frequency ranges."""

    def __init__(self, model_name: str, stage_count: int, load_weights: bool = True) -> None:
        """Load the ResNet in evaluation mode.

        Args:
            model_name: A name on the Hugging Face hub, or a directory.
            stage_count: The number of ResNet stages to use.
            load_weights: Whether to load the pretrained weights; False initializes them randomly.

        Raises:
            OptionError: If the model cannot be loaded, or is not a ResNet with at least `stage_count` stages.
        """
        super().__init__()
        model = _load_model(model_name, load_weights)
        if model.config.model_type != "resnet" or stage_count > len(model.encoder.stages):
            raise OptionError(
                f"audio_encoder must be a ResNet with at least {stage_count} stages, got '{model_name}'.",
                field="audio_encoder",
            )
        self.stem, self.stages = model.embedder.embedder, model.encoder.stages[:stage_count]
        self.pool = model.embedder.pooler
        self.to(memory_format=torch.channels_last)
        self.eval()

    def forward(self, banks: Tensor) -> Tensor:
        """Return features of shape (window_count, feature_count).

        Args:
            banks: Log filter banks of shape (window_count, BAND_COUNT, frame_count).
        """
        # The second term centres each band on its mean, which is invariant to the stethoscope's frequency response.
        image = ((banks + 8) / 3 + (banks - banks.mean(dim=2, keepdim=True)) / 1.5) / 1.4
        # Upsample in time, or the stem's stride would merge a child's systole with the adjacent heart sounds.
        image = functional.interpolate(image[:, None], scale_factor=(1.0, 2.0), mode="bilinear")
        feature_maps = self.pool(self.stem(image.expand(-1, 3, -1, -1)))
        pooled_features = []
        for depth, stage in enumerate(self.stages):
            feature_maps = stage(feature_maps)
            time_means = feature_maps.float().mean(dim=3)
            pooled_features.append(
                functional.avg_pool1d(time_means, max(1, (8 >> depth) // _FREQUENCY_RANGE_COUNT)).flatten(1)
            )
        return (torch.cat(pooled_features, dim=1) + 1e-4).sqrt()


class TextEncoder(nn.Module):
    """Embeds texts from a fixed, pre-tokenized list, selected by index."""

    def __init__(self, model_name: str, texts: Sequence[str], load_weights: bool = True) -> None:
        """Load the model and tokenize the texts.

        Args:
            model_name: A name on the Hugging Face hub, or a directory.
            texts: The texts, in which `[SEP]` is replaced by the tokenizer's separator.
            load_weights: Whether to load the pretrained weights; False initializes them randomly.

        Raises:
            OptionError: If the model cannot be loaded.
        """
        super().__init__()
        self.model = _load_model(model_name, load_weights).eval()
        tokenizer = load_pretrained(AutoTokenizer, model_name)
        texts = [text.replace("[SEP]", tokenizer.sep_token or ";") for text in texts]
        tokens = tokenizer(texts, padding=True, truncation=True, max_length=256, return_tensors="pt")
        self.tokens, self.mask = nn.Buffer(tokens["input_ids"]), nn.Buffer(tokens["attention_mask"])

    def forward(self, text_indices: Tensor) -> Tensor:
        """Return mean-pooled embeddings of shape (text_count, hidden_size).

        Args:
            text_indices: Indices into the constructor's `texts`, of shape (text_count,).
        """
        attention_mask = self.mask[text_indices]
        attention_mask = attention_mask[:, : int(attention_mask.sum(dim=1).max())]
        hidden_states: Tensor = self.model(
            self.tokens[text_indices, : attention_mask.shape[1]], attention_mask=attention_mask
        ).last_hidden_state
        return (hidden_states * attention_mask[..., None]).sum(dim=1) / attention_mask.sum(dim=1, keepdim=True)
