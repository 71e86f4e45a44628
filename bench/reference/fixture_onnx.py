"""Writes a tiny random model of a family that the native engine does not run, and its ONNX export.

Usage: fixture_onnx.py TOKENIZER_DIR ORIGINAL_DIR EXPORT_DIR

It needs the packages of bench/peers/requirements.txt.
"""

import shutil
import sys
from pathlib import Path

import torch
import transformers
from optimum.exporters.onnx import main_export

tokenizer_dir, original, export = map(Path, sys.argv[1:])
TOKENIZER_FILES = ["tokenizer.json", "tokenizer_config.json", "chat_template.jinja"]

config = transformers.GPT2Config(
    vocab_size=448, n_positions=2048, n_embd=16, n_layer=2, n_head=2, bos_token_id=None, eos_token_id=2
)
torch.manual_seed(0)
model = transformers.AutoModelForCausalLM.from_config(config)
for name, parameter in model.named_parameters():
    torch.nn.init.normal_(parameter, mean=1.0 if "ln_" in name and "weight" in name else 0.0, std=0.4)
# The engine and the references must both ignore it.
model.generation_config.repetition_penalty = 1.5
model.save_pretrained(original)

shutil.rmtree(export, ignore_errors=True)
main_export(str(original), export, task="text-generation-with-past", opset=18, do_validation=False)
(export / "onnx").mkdir()
(export / "model.onnx").rename(export / "onnx/model.onnx")
for name in TOKENIZER_FILES:
    for folder in [original, export]:
        shutil.copy(tokenizer_dir / name, folder / name)
