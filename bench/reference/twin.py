"""The trainer's twin in PyTorch: the same model, loss and AdamW, on the batches that it is fed.

Usage: twin.py FOLDER JOB.json < BATCHES

FOLDER is a checkpoint with its recipe. Each batch is int32: tokens, targets, positions and starts, rows x columns each.
It writes FOLDER/twin.safetensors (the last weights), and FOLDER/twin.json (the losses and each step's seconds).
"""

import json
import math
import sys
import time
from pathlib import Path

import torch
import torch.nn.functional as F
from safetensors.torch import load_file, save_file

folder = Path(sys.argv[1])
job = json.loads(Path(sys.argv[2]).read_text())
config = json.loads((folder / "config.json").read_text())
recipe = json.loads((folder / "recipe.json").read_text())
torch.set_num_threads(job["threads"])
torch.set_flush_denormal(True)

weights = {name: tensor.clone().requires_grad_() for name, tensor in load_file(folder / "model.safetensors").items()}
encoding, width, heads = recipe["encoding"], recipe["width"], recipe["heads"]
rows, columns, head_width = job["rows"], job["columns"], width // heads


def linear(x, name):
    return F.linear(x, weights[f"{name}.weight"], weights.get(f"{name}.bias"))


def norm(x, name):
    return F.rms_norm(x, (width,), weights[f"{name}.weight"], config["rms_norm_eps"])


def loss_of(tokens, targets, positions, starts):
    x = F.embedding(tokens, weights["model.embed_tokens.weight"])
    if encoding == "learned":
        x = x + F.embedding(positions, weights["model.embed_positions.weight"])

    column = torch.arange(columns)
    distance = column[:, None] - column
    visible = (distance >= 0) & (column >= starts[..., None])
    slopes = 2 ** (-8 * torch.arange(1, heads + 1) / heads)[:, None, None]
    mask = torch.where(visible[:, None], -slopes * distance if encoding == "alibi" else 0.0, -math.inf)

    angles = positions[:, None, :, None] * config["rope_theta"] ** (-torch.arange(0, head_width, 2) / head_width)
    cos, sin = angles.cos(), angles.sin()

    def rotate(value):
        if encoding not in ("rope", "randomised"):
            return value
        low, high = value.chunk(2, -1)
        return torch.cat([low * cos - high * sin, high * cos + low * sin], -1)

    for layer in range(recipe["layers"]):
        block = f"model.layers.{layer}"
        h = norm(x, f"{block}.input_layernorm")
        q, k, v = (linear(h, f"{block}.self_attn.{p}_proj").view(rows, columns, heads, -1).transpose(1, 2) for p in "qkv")
        biases = 0
        if encoding == "coupled":
            apart = (positions[:, None, :] - positions[:, :, None]).clamp(-2, 2) + 2
            biases = 8 * weights[f"{block}.self_attn.distance.bias"].view(5, heads)[apart].permute(0, 3, 1, 2)
        mixed = F.scaled_dot_product_attention(rotate(q), rotate(k), v, mask + biases)
        x = x + linear(mixed.transpose(1, 2).flatten(2), f"{block}.self_attn.o_proj")
        h = norm(x, f"{block}.post_attention_layernorm")
        gated = F.silu(linear(h, f"{block}.mlp.gate_proj")) * linear(h, f"{block}.mlp.up_proj")
        x = x + linear(gated, f"{block}.mlp.down_proj")
    logits = linear(norm(x, "model.norm"), "model.embed_tokens")
    return F.cross_entropy(logits.flatten(0, 1), targets.flatten(), ignore_index=-1)


def rate(step):
    warmup = min(200, math.ceil(recipe["steps"] / 20))
    return min((step + 1) / warmup, 1, (recipe["steps"] - step) / (0.3 * recipe["steps"]))


optimiser = torch.optim.AdamW(
    [
        {"params": [tensor for tensor in weights.values() if tensor.ndim == 2], "weight_decay": recipe["weightDecay"]},
        {"params": [tensor for tensor in weights.values() if tensor.ndim == 1], "weight_decay": 0},
    ],
    lr=recipe["learningRate"],
    betas=(0.9, 0.98),
    eps=1e-8,
    fused=True,
)
schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, rate)
if job.get("compile"):
    loss_of = torch.compile(loss_of)

losses, seconds = [], []
while data := sys.stdin.buffer.read(4 * 4 * rows * columns):
    start = time.perf_counter()
    loss = loss_of(*torch.frombuffer(bytearray(data), dtype=torch.int32).long().view(4, rows, columns))
    optimiser.zero_grad()
    loss.backward()
    if not losses:
        save_file({name: tensor.grad.contiguous() for name, tensor in weights.items()}, folder / "gradients.safetensors")
    torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
    optimiser.step()
    schedule.step()
    losses.append(loss.item())
    seconds.append(time.perf_counter() - start)
    if len(losses) % 500 == 0:
        print(f"step {len(losses)}: loss {sum(losses[-200:]) / 200:.4f}, {sum(seconds):.0f} s", file=sys.stderr)

save_file({name: tensor.detach() for name, tensor in weights.items()}, folder / "twin.safetensors", {"format": "pt"})
(folder / "twin.json").write_text(json.dumps({"torch": torch.__version__, "losses": losses, "seconds": seconds}))
