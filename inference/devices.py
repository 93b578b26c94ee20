import torch


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def has_fast_bfloat16() -> bool:
    """Whether the CPU computes in bfloat16 itself. Emulated, it is slower than full precision."""
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
