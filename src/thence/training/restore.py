"""A model folder read back as a trainable network, its int8 weights widened again."""

import io
import re

import numpy as np
import onnx
import torch
from onnx import numpy_helper

from thence.models.folder import ModelFolder
from thence.training.checkpoint import Checkpoint
from thence.training.encoder import Sizes
from thence.training.network import Network
from thence.training.pretrained import Vocabulary

_TORCH_GATES = [0, 2, 3, 1]
"""ONNX orders an LSTM's gates input, output, forget, cell; torch puts output last."""


def restore(model: ModelFolder) -> Checkpoint:
    manifest = model.manifest
    network = Network(Sizes(**manifest["sizes"]), model.labels)
    with np.load(io.BytesIO(model.read("memories.npz"))) as tables:
        weights = {f"memories.{name}": table for name, table in tables.items()}
    for file in ("encoder.onnx", "pairs.onnx"):
        weights |= stored_weights(onnx.load_from_string(model.read(file)).graph)
    network.load_state_dict({name: torch.tensor(weights[name]) for name in network.state_dict()})
    tokenizer = model.read("tokenizer.json").decode()
    vocabulary = Vocabulary(tokenizer, manifest["opening"], manifest["closing"])
    about = dict(manifest["training"])
    about["earlier_steps"] = about.pop("steps") + about.get("earlier_steps", 0)
    return Checkpoint(network, vocabulary, about)


def stored_weights(graph: onnx.GraphProto) -> dict[str, np.ndarray]:
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    for node in graph.node:
        if node.op_type == "Identity" and node.input[0] in stored:  # equal tensors are stored once
            stored[node.output[0]] = stored[node.input[0]]

    def widened(name: str) -> np.ndarray:
        return stored[name] * stored[name.removesuffix("_quantized") + "_scale"]

    weights = {n.removesuffix(".T"): w.T if n.endswith(".T") else w for n, w in stored.items()}
    for name in stored:
        if turned := re.fullmatch(r"(.*)(?:\.T|_Transposed)_quantized", name):
            weights[turned[1]] = widened(name).T
        elif name.endswith(".weight_quantized"):
            weights[name.removesuffix("_quantized")] = widened(name)
    for node in graph.node:
        if node.op_type == "DynamicQuantizeLSTM":
            module = ".".join(node.name.split("/")[1:-1])
            matrices = [widened(name)[0].T for name in node.input[1:3]]
            parts = [*matrices, *stored[node.input[3]].reshape(2, -1)]
            for name, part in zip(
                ("weight_ih", "weight_hh", "bias_ih", "bias_hh"), parts, strict=True
            ):
                gates = part.reshape(4, -1)[_TORCH_GATES]
                weights[f"{module}.{name}_l0"] = gates.reshape(part.shape)
    return weights
