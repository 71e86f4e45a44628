"""Activations at every site, token probabilities, the logit lens and attention from transformers, under an attention mask.

Usage: knockout.py MODEL INSPECTIONS.json OUT.json

An inspection has `tokens`, `hidden`, `captured`, `scored` and `lensToken`, as the engine's do.
"""

import base64
import json
import sys

import torch
import transformers

model_path, inspections_path, out_path = sys.argv[1:]
model = transformers.AutoModelForCausalLM.from_pretrained(model_path, dtype=torch.float32, attn_implementation="eager")
model.eval()

outputs = {"residual": [], "attention": [], "mlp": []}


def record(site, module):
    module.register_forward_hook(lambda _, __, out: outputs[site].append((out[0] if isinstance(out, tuple) else out)[0]))


record("residual", model.model.embed_tokens)
for block in model.model.layers:
    record("residual", block)
    record("attention", block.self_attn)
    record("mlp", block.mlp)


def mask_of(count, hidden):
    distance = torch.arange(count)[:, None] - torch.arange(count)
    visible = (distance >= 0) & (distance < (getattr(model.config, "sliding_window", None) or count))
    visible[:, hidden] &= distance[:, hidden] == 0
    return torch.where(visible, 0.0, torch.finfo(torch.float32).min)[None, None]


def rows_at(site, position):
    rows = [output[position] for output in outputs[site]]
    padded = rows if site == "residual" else [torch.zeros_like(rows[0]), *rows]
    return base64.b64encode(torch.cat(padded).numpy().tobytes()).decode()


cases = []
with torch.no_grad(), open(inspections_path, encoding="utf-8") as file:
    for inspection in json.load(file):
        tokens, followed = inspection["tokens"], inspection["lensToken"]
        for recorded in outputs.values():
            recorded.clear()
        mask = mask_of(len(tokens), inspection["hidden"])
        passed = model(torch.tensor([tokens]), attention_mask=mask, output_attentions=True)
        logits = passed.logits[0]
        lens = model.lm_head(model.model.norm(torch.stack([stream[-1] for stream in outputs["residual"]])))
        trace = {
            "activations": [{site: rows_at(site, position) for site in outputs} for position in inspection["captured"]],
            "logProbabilities": [logits[at - 1].log_softmax(-1)[tokens[at]].item() for at in inspection["scored"]],
            "attention": base64.b64encode(torch.stack(passed.attentions)[:, 0, :, -1].numpy().tobytes()).decode(),
            "lens": [
                {"rank": 1 + (row > row[followed]).sum().item(), "logProbability": row.log_softmax(-1)[followed].item()}
                for row in lens
            ],
        }
        cases.append({"inspection": inspection, "trace": trace})

with open(out_path, "w", encoding="utf-8") as out:
    json.dump({"transformers": transformers.__version__, "cases": cases}, out)
