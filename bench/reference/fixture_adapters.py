"""Writes random LoRA adapters over the fixture models, one for each way that PEFT stores a change.

Usage: fixture_adapters.py MODELS_DIR OUT_DIR
"""

import os
import sys

import peft
import torch
import transformers

models_dir, out_dir = sys.argv[1:]
# Enough to outgrow the padding of the fixtures' vocabulary.
ADDED = ["<STUDY>", "<QUERY>", "<STOP>", *(f"<spare{number}>" for number in range(9))]
ATTENTION = {"target_modules": ["q_proj", "v_proj"]}

# Name, base, how many tokens are added, and the settings.
ADAPTERS = [
    ("linear", "qwen2", 0, {"target_modules": "all-linear", "use_rslora": True, "rank_pattern": {"up_proj": 4}, "alpha_pattern": {"o_proj": 1}}),
    ("resized", "qwen2", 12, ATTENTION),
    ("trainable-tokens", "qwen2", 3, {**ATTENTION, "trainable_token_indices": [440, 441, 442]}),
    ("saved-modules", "llama", 12, {**ATTENTION, "modules_to_save": ["embed_tokens", "lm_head", "norm"]}),
    ("embedding", "llama", 0, {"target_modules": ["embed_tokens", "lm_head", "k_proj"]}),
]

for name, base, added, settings in ADAPTERS:
    torch.manual_seed(0)
    folder = f"{out_dir}/{name}"
    model = transformers.AutoModelForCausalLM.from_pretrained(f"{models_dir}/{base}", dtype=torch.float32)
    tokenizer = transformers.AutoTokenizer.from_pretrained(f"{models_dir}/{base}")
    if tokenizer.add_tokens(ADDED[:added]):
        tokenizer.save_pretrained(folder)
    if len(tokenizer) > model.config.vocab_size:
        model.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    model = peft.get_peft_model(model, peft.LoraConfig(r=2, lora_alpha=3, task_type="CAUSAL_LM", **settings))
    # A new adapter changes nothing, and would pass even if it were ignored.
    with torch.no_grad():
        for parameter in model.parameters():
            if parameter.requires_grad:
                parameter += 0.1 * torch.randn_like(parameter)
    model.save_pretrained(folder, save_embedding_layers=name == "resized")
    os.remove(f"{folder}/README.md")
