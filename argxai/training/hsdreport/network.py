"""The query-based transformer, and the linear head that is its baseline."""

import math
from collections.abc import Collection

import torch
from torch import Tensor, nn
from torch.nn import functional

from argxai.io.sites import SITES

TOKEN_WIDTH = 128
_DIMENSIONS_PER_SITE = 16  # token dimensions reserved for each site
_HEAD_COUNT = 4
_TEMPERATURE = 0.1
_RHYTHM_WEIGHT = 1.5


class WindowTokenEncoder(nn.Module):
    """Projects window features to tokens, and to the log odds that each window contains a heart sound."""

    def __init__(
        self, encoder: nn.Module, spectral_features: Tensor, rhythm_features: Tensor, use_rhythm_features: bool
    ) -> None:
        """Compute the feature standardization from training windows.

        Args:
            encoder: The trainable audio encoder, or the identity if its outputs are precomputed.
            spectral_features: The audio encoder's outputs, of shape (window_count, spectral_feature_count).
            rhythm_features: The rhythm encoder's outputs, of shape (window_count, rhythm_feature_count).
            use_rhythm_features: If False, the rhythm features are scaled to 0.
        """
        super().__init__()
        self.encoder = encoder
        # Adam's step size is similar for all weights, so many correlated inputs would make the output step too large.
        feature_gains = (min(1.0, 8 / spectral_features.shape[1] ** 0.5), _RHYTHM_WEIGHT * use_rhythm_features)
        deviations = (spectral_features.std(dim=0), rhythm_features.std(dim=0))
        scales = [
            gain / (deviation + 0.1 * deviation.mean() + 1e-6)
            for gain, deviation in zip(feature_gains, deviations, strict=True)
        ]
        self.mean = nn.Buffer(torch.cat([spectral_features, rhythm_features], dim=1).mean(dim=0))
        self.scale = nn.Buffer(torch.cat(scales))
        self.project = nn.Linear(len(self.scale), TOKEN_WIDTH + 1)

    def forward(self, spectral_features: Tensor, rhythm_features: Tensor) -> tuple[Tensor, Tensor]:
        """Return tokens of shape (window_count, TOKEN_WIDTH), and heart sound log odds of shape (window_count,).

        Args:
            spectral_features: The input of `encoder`, with windows on the first axis.
            rhythm_features: Shape (window_count, rhythm_feature_count).
        """
        features = torch.cat([self.encoder.eval()(spectral_features), rhythm_features], dim=1) - self.mean
        projection = self.project(features * functional.dropout(self.scale, 0.3, self.training))
        return projection[:, 1:], 4 * projection[:, 0]


def build_site_masks(training_site_codes: Collection[int]) -> Tensor:
    """Build the mask of active token dimensions for each site, since a sound's meaning depends on its site.

    Some dimensions are shared by all sites. Each site in the training data also has dedicated dimensions.

    Args:
        training_site_codes: The site codes that occur in the training data.

    Returns:
        Shape (len(SITES) + 1, TOKEN_WIDTH), indexed by site code.
    """
    dimension_sites = functional.pad(
        torch.arange(1, len(SITES) + 1).repeat_interleave(_DIMENSIONS_PER_SITE),
        (TOKEN_WIDTH - len(SITES) * _DIMENSIONS_PER_SITE, 0),
    )
    return torch.stack(
        [
            (dimension_sites == 0) | (dimension_sites == site_code * (site_code in training_site_codes))
            for site_code in range(len(SITES) + 1)
        ]
    ).float()


class QueryDecoder(nn.Module):
    """One decoder layer with cross-attention to the audio tokens. Without self-attention, queries are independent."""

    def __init__(self, text_width: int, training_site_codes: Collection[int]) -> None:
        """Build the layers.

        Args:
            text_width: The dimension of the text embeddings.
            training_site_codes: The site codes that occur in the training data.
        """
        super().__init__()
        self.masks = nn.Buffer(build_site_masks(training_site_codes))
        self.query = nn.Linear(text_width, TOKEN_WIDTH, bias=False)
        nn.init.normal_(self.query.weight, std=1e-3)
        self.site = nn.Embedding(len(SITES) + 1, TOKEN_WIDTH, padding_idx=0)
        nn.init.zeros_(self.site.weight)  # a site absent from training is treated as unknown
        self.ask, self.key, self.value = (nn.Linear(TOKEN_WIDTH, TOKEN_WIDTH) for _ in range(3))
        self.feed = nn.Sequential(nn.Linear(TOKEN_WIDTH, TOKEN_WIDTH), nn.ReLU(), nn.Linear(TOKEN_WIDTH, TOKEN_WIDTH))
        self.classify = nn.Linear(TOKEN_WIDTH, 1)

    def forward(self, tokens: Tensor, site_codes: Tensor, window_mask: Tensor, text_embeddings: Tensor) -> Tensor:
        """Return logits of shape (batch_size, query_count).

        Args:
            tokens: Shape (batch_size, window_count, TOKEN_WIDTH). A first axis of 1 is broadcast over the masks.
            site_codes: Shape (batch_size, window_count), broadcast likewise.
            window_mask: Shape (batch_size, window_count); 1 includes a window and 0 excludes it.
            text_embeddings: Shape (query_count, text_width).
        """
        queries = functional.layer_norm(self.query(text_embeddings), [TOKEN_WIDTH])
        audio_tokens = functional.dropout(tokens, 0.1, self.training) * self.masks[site_codes] + self.site(site_codes)
        head_queries, keys, values = (
            projection.reshape(projection.shape[0], -1, _HEAD_COUNT, TOKEN_WIDTH // _HEAD_COUNT).transpose(1, 2)
            for projection in (self.ask(queries)[None], self.key(audio_tokens), self.value(audio_tokens))
        )
        attention_logits = head_queries @ keys.transpose(2, 3) / (TOKEN_WIDTH // _HEAD_COUNT) ** 0.5 - 1e4 * (
            1 - window_mask[:, None, None]
        )
        attention_output = (attention_logits.softmax(dim=3) @ values).transpose(1, 2).flatten(2)
        # Multiplicative gating lets a query select features of the attended tokens, and not only windows.
        hidden_states = queries + attention_output * (1 + queries)
        logits: Tensor = self.classify(hidden_states + self.feed(hidden_states))[..., 0]
        return logits


class HSDreportNetwork(nn.Module):
    """The trainable network: token encoder, text encoder, query decoder and contrastive head."""

    def __init__(
        self,
        token_encoder: WindowTokenEncoder,
        text_encoder: nn.Module,
        definition_embeddings: Tensor,
        training_site_codes: Collection[int],
        use_linear_head: bool,
    ) -> None:
        """Build the layers and the whitening transform of the text embeddings.

        Args:
            token_encoder: Maps window features to tokens.
            text_encoder: Maps text indices to embeddings.
            definition_embeddings: Each label's training query, of shape (label_count, text_width).
            training_site_codes: The site codes that occur in the training data.
            use_linear_head: Whether a linear head on pooled tokens replaces the query decoder.
        """
        super().__init__()
        self.tokens, self.texts = token_encoder, text_encoder
        # All queries are about heart sounds, so their mean is subtracted to retain only their differences.
        self.centre = nn.Buffer(definition_embeddings.mean(dim=0) * (len(definition_embeddings) > 2))
        # Whitening makes "mitral stenosis" as distant from "aortic stenosis" as from any other definition.
        _, singular_values, singular_vectors = torch.linalg.svd(
            functional.normalize(definition_embeddings - self.centre), full_matrices=False
        )
        self.whiten = nn.Buffer(singular_vectors.T * (singular_values / (singular_values**2 + 0.05)) @ singular_vectors)
        self.decoder = QueryDecoder(definition_embeddings.shape[1], training_site_codes)
        self.linear = nn.Linear(TOKEN_WIDTH, len(definition_embeddings)) if use_linear_head else None
        self.report = nn.Linear(definition_embeddings.shape[1], TOKEN_WIDTH)
        self.log_weight = nn.Parameter(torch.zeros(()))

    def embed_texts(self, text_indices: Tensor) -> Tensor:
        """Return centred, whitened and normalized embeddings of shape (text_count, text_width).

        Args:
            text_indices: Shape (text_count,).
        """
        embeddings = (self.texts(text_indices) - self.centre) @ self.whiten
        return functional.dropout(functional.normalize(embeddings), 0.3, self.training) * math.sqrt(embeddings.shape[1])

    def compute_logits(self, tokens: Tensor, site_codes: Tensor, window_mask: Tensor, query_indices: Tensor) -> Tensor:
        """Return logits of shape (batch_size, query_count).

        Args:
            tokens: Shape (batch_size, window_count, TOKEN_WIDTH).
            site_codes: Shape (batch_size, window_count).
            window_mask: Shape (batch_size, window_count); 1 includes a window.
            query_indices: Text indices of shape (query_count,). The linear head ignores them and outputs one logit per
                label.
        """
        logits: Tensor = (
            self.linear(_pool_tokens(tokens * self.decoder.masks[site_codes], window_mask))
            if self.linear
            else self.decoder(tokens, site_codes, window_mask, self.embed_texts(query_indices))
        )
        return logits

    def compute_contrastive_loss(self, tokens: Tensor, window_mask: Tensor, report_indices: Tensor) -> Tensor:
        """Return the symmetric contrastive loss between cases and the batch's unique reports, times a learned weight.

        An unconstrained weight would decrease without bound, so -ln(weight) is added, as in Kendall, Gal and Cipolla
        (2018).

        Args:
            tokens: Shape (batch_size, window_count, TOKEN_WIDTH).
            window_mask: Shape (batch_size, window_count); 1 includes a window.
            report_indices: The text index of each case's report, of shape (batch_size,).
        """
        unique_reports, inverse_indices = report_indices.unique(return_inverse=True)  # type: ignore[no-untyped-call]
        audio_embeddings = functional.normalize(_pool_tokens(tokens, window_mask))
        similarity = (
            audio_embeddings @ functional.normalize(self.report(self.embed_texts(unique_reports))).T / _TEMPERATURE
        )
        match_matrix = functional.one_hot(inverse_indices, len(unique_reports)).T.float()
        text_to_audio_loss = functional.cross_entropy(
            similarity.T, match_matrix / match_matrix.sum(dim=1, keepdim=True)
        )
        loss = (functional.cross_entropy(similarity, inverse_indices) + text_to_audio_loss) / 2
        return self.log_weight.exp() * loss - self.log_weight


def _pool_tokens(tokens: Tensor, window_mask: Tensor) -> Tensor:
    """Return the masked mean over windows of `tokens`, with shape (batch_size, TOKEN_WIDTH)."""
    return (tokens * window_mask[..., None]).sum(dim=1) / window_mask.sum(dim=1, keepdim=True)
