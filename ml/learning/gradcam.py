"""Grad-CAM: where in its input a network found the evidence for a class."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from ml.types import Floats


def grad_cam(
    network: nn.Module,
    layer: nn.Module,
    example: Tensor,
    score: Callable[[Tensor], Tensor],
    by_row: bool = False,
) -> Floats:
    """ReLU(sum_k alpha_k A_k), where A is `layer`'s output and alpha_k the mean of d score / d A_k.

    `example` is one input, (channels, length) or (channels, height, width), and `score` picks a scalar
    from the network's output for it. The map has the input's extent, and its peak is 1 unless it is all 0.
    `by_row` takes the mean along each row alone, for a network to which a map's rows mean different things.
    """
    captured: list[Tensor] = []
    with (
        layer.register_forward_hook(lambda _layer, _inputs, output: captured.append(output)),
        torch.enable_grad(),
    ):
        output = network(example[None].clone().requires_grad_())
        (gradient,) = torch.autograd.grad(score(output[0]), captured[0])
    alpha = gradient.mean(dim=-1 if by_row else tuple(range(2, gradient.ndim)), keepdim=True)
    coarse = (alpha * captured[0].detach()).sum(dim=1, keepdim=True).relu()
    mode = "linear" if example.ndim == 2 else "bilinear"
    heat = nn.functional.interpolate(coarse, size=example.shape[1:], mode=mode)[0, 0]
    return (heat / heat.max().clamp_min(1e-12)).numpy()
