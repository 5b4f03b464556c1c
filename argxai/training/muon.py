"""The Muon optimizer (Jordan et al. 2024) for convolution kernels.

`torch.optim.Muon` takes only matrices, and computes in bfloat16, which most CPUs emulate slowly.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

_MOMENTUM = 0.95
_NEWTON_SCHULZ_COEFFICIENTS = (3.4445, -4.775, 2.0315)
_NEWTON_SCHULZ_STEP_COUNT = 5
_UPDATE_RMS = 0.2  # that of AdamW, so that both share a learning rate and a weight decay (Liu et al. 2025)


class ConvolutionMuon(torch.optim.Optimizer):
    """Nesterov momentum whose update of each kernel, flattened to a matrix, is orthogonalized."""

    def __init__(self, kernels: Iterable[Tensor], weight_decay: float) -> None:
        """Create the optimizer with a learning rate of 0, which the schedule replaces.

        Args:
            kernels: Parameters of shape (out_channels, ...).
            weight_decay: Decoupled, as in AdamW.
        """
        super().__init__(kernels, {"lr": 0.0, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        """Update every kernel from its gradient."""
        (group,) = self.param_groups
        decay_factor = 1 - group["lr"] * group["weight_decay"]
        for kernel in group["params"]:
            if not (state := self.state[kernel]):
                state["momentum"] = torch.zeros_like(kernel)
            momentum = state["momentum"].lerp_(kernel.grad, 1 - _MOMENTUM)
            update = _orthogonalize_matrix(kernel.grad.lerp(momentum, _MOMENTUM).flatten(1))
            step = update.reshape(kernel.shape) * group["lr"]
            kernel.mul_(decay_factor).sub_(step, alpha=_UPDATE_RMS * max(update.shape) ** 0.5)


def _orthogonalize_matrix(matrix: Tensor) -> Tensor:
    """Return a matrix with the same singular vectors, and singular values near 1."""
    linear, cubic, quintic = _NEWTON_SCHULZ_COEFFICIENTS
    x = matrix / (torch.linalg.norm(matrix) + 1e-7)
    for _ in range(_NEWTON_SCHULZ_STEP_COUNT):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic), x, beta=linear)
    return torch.as_tensor(x)
