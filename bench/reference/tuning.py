"""Trains one of our adapters in PEFT, in float32, with our loss and our AdamW.

Usage: tuning.py BASE ADAPTER JOB.json

The job has the batches, as lists of examples with tokens and targets. Into ADAPTER it writes gradients.safetensors (the
first step's), weights.safetensors (the last), and log.json (the losses and each step's seconds).
"""

import json
import math
import sys
import time
from pathlib import Path

import peft
import torch
import torch.nn.functional as F
import transformers
from safetensors.torch import save_file
from torch.nn.utils.rnn import pad_sequence

base, folder, job = sys.argv[1], Path(sys.argv[2]), json.loads(Path(sys.argv[3]).read_text())
torch.set_num_threads(job["threads"])
model = transformers.AutoModelForCausalLM.from_pretrained(base, dtype=torch.float32)
model = peft.PeftModel.from_pretrained(model, folder, is_trainable=True).get_base_model().train()
trained = {name.replace(".default", ""): tensor for name, tensor in model.named_parameters() if tensor.requires_grad}


def loss_of(examples):
    tokens, targets = (
        pad_sequence([torch.tensor(example[part]) for example in examples], True, padding)
        for part, padding in [("tokens", 0), ("targets", -1)]
    )
    # Padding comes last, where no token sees it. The head is spared the prompts, as ours is.
    finals = model.model(tokens, use_cache=False).last_hidden_state
    return F.cross_entropy(model.lm_head(finals[targets >= 0]), targets[targets >= 0])


def rate(step):
    warmup = min(200, math.ceil(job["steps"] / 20))
    return min((step + 1) / warmup, 1, (job["steps"] - step) / (0.3 * job["steps"]))


optimiser = torch.optim.AdamW(trained.values(), job["learningRate"], (0.9, 0.98), 1e-8, job["weightDecay"], fused=True)
schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, rate)
losses, seconds = [], []
for examples in job["batches"]:
    start = time.perf_counter()
    loss = loss_of(examples)
    optimiser.zero_grad()
    loss.backward()
    if not losses:
        save_file({name: tensor.grad.contiguous() for name, tensor in trained.items()}, folder / "gradients.safetensors")
    torch.nn.utils.clip_grad_norm_(trained.values(), 1.0)
    optimiser.step()
    schedule.step()
    losses.append(loss.item())
    seconds.append(time.perf_counter() - start)

save_file({name: tensor.detach() for name, tensor in trained.items()}, folder / "weights.safetensors")
(folder / "log.json").write_text(json.dumps({"peft": peft.__version__, "losses": losses, "seconds": seconds}))
