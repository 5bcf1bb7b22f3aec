"""Device selection, and transfers between NumPy arrays and tensors."""

import numpy as np
import torch
from torch import Tensor

from antecede.errors import AntecedeError
from antecede.resolvers.neural.inputs.sequence import Array


def to_tensor(array: Array, device: torch.device) -> Tensor:
    """Copy to a GPU through pinned memory, so that the copy does not wait for queued kernels."""
    tensor = torch.as_tensor(np.ascontiguousarray(array))
    return (tensor.pin_memory() if device.type == "cuda" else tensor).to(device, non_blocking=True)


def to_array(tensor: Tensor) -> Array:
    return tensor.detach().float().cpu().numpy()


def get_device(name: str, rank: int = 0) -> torch.device:
    """Return the device for a worker: a plain `cuda` spreads the ranks over all GPUs."""
    torch.backends.cuda.matmul.allow_tf32 = True
    torch.backends.cuda.enable_cudnn_sdp(False)  # it compiles a kernel for each new length
    try:
        device = torch.zeros(1, device=name).device
    except (RuntimeError, AssertionError) as error:
        raise AntecedeError(f"cannot use --device {name}: {str(error).splitlines()[0]}") from None
    return torch.device(name, rank % torch.cuda.device_count()) if name == "cuda" else device
