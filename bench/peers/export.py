"""Exports a checkpoint for the peers, as their makers do: ONNX for transformers.js, and GGUF for llama.cpp.

Usage: export.py onnx|gguf MODEL_DIR BITS OUT
"""

import json
import sys
from pathlib import Path


def export_onnx(model_dir, bits, out):
    import onnx
    from onnxruntime.quantization import QuantType, quantize_dynamic
    from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer
    from optimum.exporters.onnx import main_export

    main_export(str(model_dir), out, task="text-generation-with-past", opset=18, do_validation=False)
    (out / "onnx").mkdir(exist_ok=True)
    if bits == 8:
        options = {"EnableSubgraph": True, "MatMulConstBOnly": True}
        target = out / "onnx/model_quantized.onnx"
        quantize_dynamic(out / "model.onnx", target, weight_type=QuantType.QInt8, extra_options=options)
    else:
        quantizer = MatMulNBitsQuantizer(onnx.load(out / "model.onnx"), block_size=32, is_symmetric=True)
        quantizer.process()
        onnx.save(quantizer.model.model, out / "onnx/model_q4.onnx")
    for unquantized in out.glob("model.onnx*"):
        unquantized.unlink()


def export_gguf(model_dir, bits, out, repeats_head=False, tensors_in_part=0):
    import gguf
    from safetensors.torch import load_file

    config = json.loads((model_dir / "config.json").read_text())
    family, layers = config["model_type"], config["num_hidden_layers"]
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(out, family, split_max_tensors=tensors_in_part)
    writer.add_block_count(layers)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    if config.get("head_dim"):
        writer.add_key_length(config["head_dim"])
        writer.add_value_length(config["head_dim"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config.get("rope_parameters", config)["rope_theta"])

    tokenizer = json.loads((model_dir / "tokenizer.json").read_text(encoding="utf-8"))
    entries = {index: (text, gguf.TokenType.NORMAL) for text, index in tokenizer["model"]["vocab"].items()}
    for added in tokenizer["added_tokens"]:
        entries[added["id"]] = (added["content"], gguf.TokenType["CONTROL" if added["special"] else "USER_DEFINED"])
    texts, types = zip(*(entries.get(i, (f"[PAD{i}]", gguf.TokenType.UNUSED)) for i in range(config["vocab_size"])))
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("qwen2" if tokenizer["normalizer"] else "smollm")
    writer.add_token_list(list(texts))
    writer.add_token_types([int(type_) for type_ in types])
    gguf.SpecialVocab(model_dir, load_merges=True).add_to_gguf(writer, quiet=True)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH[family.upper()], layers)
    tensors = {name: tensor for shard in sorted(model_dir.glob("model*.safetensors")) for name, tensor in load_file(shard).items()}
    if repeats_head:
        tensors["lm_head.weight"] = tensors["model.embed_tokens.weight"]
    for name, tensor in tensors.items():
        values = tensor.float().numpy()
        count = heads.get(name.split(".")[-2])
        if family == "llama" and count:
            # llama.cpp rotates neighbouring rows, where transformers rotates the two halves of a head.
            values = values.reshape(count, 2, -1, *values.shape[1:]).swapaxes(1, 2).reshape(values.shape)
        blocks = "Q4_0" if bits == 4 and ".layers." in name else "Q8_0"
        stored = gguf.GGMLQuantizationType["F32" if values.ndim == 1 else "F16" if values.shape[1] % 32 else blocks]
        writer.add_tensor(names.get_name(name, (".weight", ".bias")), gguf.quantize(values, stored), raw_dtype=stored)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    {"onnx": export_onnx, "gguf": export_gguf}[sys.argv[1]](Path(sys.argv[2]), int(sys.argv[3]), Path(sys.argv[4]))
