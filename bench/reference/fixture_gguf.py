"""Writes GGUF copies of the fixture checkpoints, and what llama.cpp's own library makes of each type of block.

Usage: fixture_gguf.py MODELS_DIR OUT_DIR BLOCKS.json
"""

import base64
import json
import sys
from pathlib import Path

import gguf
import numpy as np

sys.path.append(str(Path(__file__).parent.parent / "peers"))
from export import export_gguf

models, out, blocks_path = map(Path, sys.argv[1:])
# The first is laid out as Qwen's own are: split, and with the tied head stored again.
for family, bits, options in [("qwen2", 8, {"repeats_head": True, "tensors_in_part": 30}), ("qwen3", 4, {}), ("llama", 8, {})]:
    (out / family).mkdir(parents=True, exist_ok=True)
    export_gguf(models / family, bits, out / family / f"{family}-q{bits}_0.gguf", **options)

random = np.random.default_rng(0)
blocks = {}
for name in ["Q8_0", "Q4_0", "Q4_1", "Q6_K", "Q5_0", "Q5_1", "Q2_K", "Q3_K", "Q4_K", "Q5_K", "IQ4_NL", "IQ4_XS"]:
    kind = gguf.GGMLQuantizationType[name]
    weights, size = gguf.GGML_QUANT_SIZES[kind]
    while True:
        stored = random.integers(0, 256, 512 // weights * size, dtype=np.uint8)
        values = gguf.dequantize(stored, kind)
        if np.isfinite(values).all():
            break
    blocks[name] = {"bytes": base64.b64encode(stored).decode(), "values": base64.b64encode(values).decode()}
blocks_path.write_text(json.dumps(blocks, indent=1), encoding="utf-8")
