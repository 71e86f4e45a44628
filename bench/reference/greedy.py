"""Greedy answers and hidden states from transformers, in float32.

Usage: greedy.py MODEL PROMPTS.json MAX_TOKENS OUT.json [LOGITS.f32]

MODEL may be the folder of a PEFT adapter that names its base.
"""

import base64
import json
import os
import sys
from datetime import datetime

import torch
import transformers

model_path, prompts_path, max_tokens, out_path, *logits_path = sys.argv[1:]


def load(path):
    if not os.path.exists(f"{path}/adapter_config.json"):
        model = transformers.AutoModelForCausalLM.from_pretrained(path, dtype=torch.float32)
        return transformers.AutoTokenizer.from_pretrained(path), model
    import peft

    tokenizer, model = load(peft.PeftConfig.from_pretrained(path).base_model_name_or_path)
    if os.path.exists(f"{path}/tokenizer.json"):
        tokenizer = transformers.AutoTokenizer.from_pretrained(path)
    if len(tokenizer) > model.config.vocab_size:
        model.resize_token_embeddings(len(tokenizer))
    return tokenizer, peft.PeftModel.from_pretrained(model, path).get_base_model()


tokenizer, model = load(model_path)
model.eval()

# Hooks, because output_hidden_states applies the final norm to the last layer. Other layouts get no activations.
streams = []
body = getattr(model, "model", None)
for module in [body.embed_tokens, *body.layers] if hasattr(body, "layers") else []:
    module.register_forward_hook(lambda _, __, out: streams.append(out[0] if isinstance(out, tuple) else out))


# The engine gives templates the same date on any day.
DATE = datetime(2024, 7, 26)


def encode(prompt):
    if "replyOpening" not in prompt:
        return tokenizer(prompt["text"]).input_ids
    if not tokenizer.chat_template:
        return tokenizer(f"{prompt['text']}\n{prompt['replyOpening']}").input_ids
    messages = [{"role": "user", "content": prompt["text"]}]
    chat = tokenizer.apply_chat_template(messages, tokenize=False, add_generation_prompt=True, strftime_now=DATE.strftime)
    return tokenizer(chat + prompt["replyOpening"], add_special_tokens=False).input_ids


def activations_at(position):
    if not streams:
        return ""
    values = torch.cat([stream[0, position] for stream in streams])
    return base64.b64encode(values.numpy().tobytes()).decode()


cases, all_logits = [], []
with torch.no_grad(), open(prompts_path, encoding="utf-8") as prompts:
    for prompt in json.load(prompts):
        ids = torch.tensor([encode(prompt)])
        whole = model.generate(
            ids,
            attention_mask=torch.ones_like(ids),
            max_new_tokens=int(max_tokens),
            do_sample=False,
            repetition_penalty=1.0,
        )
        last = ids.shape[1] - 1
        tokens = whole[0, last + 1 :]
        streams.clear()
        logits = model(whole[:, :-1]).logits[0, last:]
        all_logits.append(logits)
        cases.append(
            {
                "prompt": prompt,
                "promptTokens": ids[0].tolist(),
                "tokens": tokens.tolist(),
                "logProbabilities": logits.log_softmax(-1).gather(1, tokens[:, None])[:, 0].tolist(),
                "activations": {"prompt": activations_at(last), "answer": activations_at(-1)},
            }
        )

with open(out_path, "w", encoding="utf-8") as out:
    json.dump({"transformers": transformers.__version__, "maxTokens": int(max_tokens), "cases": cases}, out)
if logits_path:
    torch.cat(all_logits).numpy().tofile(logits_path[0])
