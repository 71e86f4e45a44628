"""An answer's log-probability from transformers, under hooks that edit its activations.

Usage: edits.py MODEL JOB.json OUT.json

The job has `tokens`, `answerStart`, `threads`, and `cases`, each a list of edits as the engine takes them. A patch names
a position of the `donor` tokens in place of a shift. It writes each case's score, and the seconds.
"""

import json
import sys
import time
from pathlib import Path

import torch
import transformers

model_path, job_path, out_path = sys.argv[1:]
job = json.loads(Path(job_path).read_text())
torch.set_num_threads(job["threads"])
torch.set_grad_enabled(False)
model = transformers.AutoModelForCausalLM.from_pretrained(model_path, dtype=torch.float32).eval()
blocks = model.model.layers
streams = [model.model.embed_tokens, *blocks]
head_width = blocks[0].self_attn.head_dim
donor = []


def edited(value, edit):
    value = value.clone()
    rows = value[0, edit.get("from", 0) : edit.get("to", value.shape[1]) + 1]
    part = rows[:, (edit["head"] - 1) * head_width : edit["head"] * head_width] if "head" in edit else rows
    if edit["clears"]:
        part.zero_()
    if "donor" in edit:
        part += donor[edit["layer"]][edit["donor"]]
    elif "shift" in edit:
        part += torch.tensor(edit["shift"])
    return value


def hook(edit):
    layer = edit["layer"]
    if edit["site"] == "heads":
        return blocks[layer - 1].self_attn.o_proj.register_forward_pre_hook(lambda _, given: edited(given[0], edit))
    module = blocks[layer - 1].mlp if edit["site"] == "mlp" else streams[layer]
    return module.register_forward_hook(lambda _, __, out: edited(out, edit))


def answer_logits(tokens, hooks):
    logits = model(torch.tensor([tokens[:-1]]), use_cache=False, logits_to_keep=len(tokens) - job["answerStart"]).logits
    for handle in hooks:
        handle.remove()
    return logits[0].log_softmax(-1)


start = time.perf_counter()
if "donor" in job:
    answer_logits(job["donor"], [own.register_forward_hook(lambda _, __, out: donor.append(out[0])) for own in streams])
answer = torch.tensor(job["tokens"][job["answerStart"] :])
scores = []
for edits in job["cases"]:
    logits = answer_logits(job["tokens"], [hook(edit) for edit in edits])
    scores.append(logits.gather(1, answer[:, None]).sum().item())
found = {"scores": scores, "seconds": time.perf_counter() - start}
Path(out_path).write_text(json.dumps({"transformers": transformers.__version__, **found}))
