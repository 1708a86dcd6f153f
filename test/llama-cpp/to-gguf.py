"""Downloads a SmolLM2 model and writes it as GGUF, with the chat template that it comes with.

llama.cpp's own converter needs PyTorch, which takes longer to install than the test takes to run.

Usage: to-gguf.py HuggingFaceTB/SmolLM2-360M-Instruct model.gguf
"""

import json
import sys
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import hf_hub_download

name, target = sys.argv[1:]
files = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]
config_path, tokenizer_path, _, weights_path = [Path(hf_hub_download(name, f)) for f in files]
config = json.loads(config_path.read_text())
tokenizer = json.loads(tokenizer_path.read_text())
heads, kv_heads = config["num_attention_heads"], config["num_key_value_heads"]

writer = gguf.GGUFWriter(target, "llama")
writer.add_name(name.split("/")[-1])
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_block_count(config["num_hidden_layers"])
writer.add_head_count(heads)
writer.add_head_count_kv(kv_heads)
writer.add_rope_freq_base(config["rope_theta"])
writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

vocabulary = tokenizer["model"]["vocab"]
tokens = sorted(vocabulary, key=vocabulary.get)
special = {token["content"] for token in tokenizer["added_tokens"]}
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("smollm")
writer.add_token_list(tokens)
writer.add_token_types(
    [gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens]
)
writer.add_add_bos_token(False)
gguf.SpecialVocab(config_path.parent, load_merges=True).add_to_gguf(writer)


def interleaved(weights, count):
    """llama.cpp rotates neighbouring pairs of a head, where Transformers rotates its halves."""
    return weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


stored = np.memmap(weights_path, mode="r")
start = 8 + int.from_bytes(stored[:8].tobytes(), "little")
header = json.loads(stored[8:start].tobytes())
header.pop("__metadata__", None)
names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
for key, tensor in header.items():
    assert tensor["dtype"] == "BF16"
    first, last = tensor["data_offsets"]
    halves = stored[start + first : start + last].view(np.uint16)
    weights = (halves.astype(np.uint32) << 16).view(np.float32).reshape(tensor["shape"])
    if "q_proj" in key or "k_proj" in key:
        weights = interleaved(weights, heads if "q_proj" in key else kv_heads)
    kind = gguf.GGMLQuantizationType.Q8_0 if weights.ndim == 2 else gguf.GGMLQuantizationType.F32
    own_name = names.get_name(key, try_suffixes=[".weight"])
    writer.add_tensor(own_name, gguf.quantize(weights, kind), raw_dtype=kind)

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
