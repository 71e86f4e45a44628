"""Writes four tiny random-weight checkpoints that between them use every feature of the engine.

Usage: fixture_models.py PROMPTS.json OUT_DIR
"""

import json
import sys

import torch
import transformers

prompts_path, out_dir = sys.argv[1:]
with open(prompts_path, encoding="utf-8") as prompts:
    texts = [prompt["text"] for prompt in json.load(prompts)]

tokenizer = transformers.Qwen2Tokenizer().train_new_from_iterator(
    texts, vocab_size=440, new_special_tokens=["<|im_start|>", "<|im_end|>"]
)
tokenizer.eos_token = "<|im_end|>"
tokenizer.chat_template = (
    "{% for turn in messages %}<|im_start|>{{ turn.role }}\n{{ turn.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)

# As in Qwen, the vocabulary is padded with ids that the tokenizer does not have.
shared = {
    "vocab_size": 448,
    "max_position_embeddings": 4096,
    "bos_token_id": None,
    "eos_token_id": tokenizer.eos_token_id,
}
small = {"hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 2, "num_attention_heads": 2}
llama3_rope = {
    "rope_type": "llama3",
    "rope_theta": 5e5,
    "factor": 8.0,
    "low_freq_factor": 1.0,
    "high_freq_factor": 4.0,
    "original_max_position_embeddings": 64,
}
qwen2 = transformers.Qwen2Config(
    hidden_size=64,
    intermediate_size=128,
    num_hidden_layers=3,
    num_attention_heads=4,
    num_key_value_heads=2,
    tie_word_embeddings=True,
    rope_parameters={"rope_type": "default", "rope_theta": 1e6},
    **shared,
)
llama = transformers.LlamaConfig(rope_parameters=llama3_rope, attention_bias=True, mlp_bias=True, **small, **shared)
mistral = transformers.MistralConfig(num_key_value_heads=1, head_dim=32, sliding_window=12, **small, **shared)
qwen3 = transformers.Qwen3Config(
    num_key_value_heads=1, head_dim=32, tie_word_embeddings=True, **{**small, "intermediate_size": 64}, **shared
)

for config, dtype, shard_size in [(qwen3, torch.bfloat16, "1GB"), (qwen2, torch.bfloat16, "1GB"), (llama, torch.float16, "50KB"), (mistral, torch.float32, "1GB")]:
    torch.manual_seed(0)
    model = transformers.AutoModelForCausalLM.from_config(config)
    # The default start has zero biases and unit norms, under which a missing operation would go unseen.
    for name, parameter in model.named_parameters():
        torch.nn.init.normal_(parameter, mean=1.0 if "norm" in name else 0.0, std=0.15)
    # Qwen ships a penalty that the engine and the references must both ignore.
    model.generation_config.repetition_penalty = 1.5
    model.to(dtype).save_pretrained(f"{out_dir}/{config.model_type}", max_shard_size=shard_size)
    tokenizer.save_pretrained(f"{out_dir}/{config.model_type}")
