"""A trained network written as an int8 model folder."""

import io
import json
import logging
import warnings
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from thence.models.folder import MEMORIES, OPEN, Settings, write_folder
from thence.reading.windows import stack
from thence.training.checkpoint import Checkpoint
from thence.training.encoder import within
from thence.training.lemmas import lemma_exceptions
from thence.training.network import Network

LIKELY = 0.04
"""Extents are worked out only for anchors at least this likely."""
_TABLES = ("encoder.pieces.weight", "words.weight")


class _EncoderGraph(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.encoder, self.tags = network.encoder, network.tags

    def forward(self, *inputs: Tensor) -> tuple[Tensor, Tensor]:
        states = self.encoder(*inputs)
        return states, self.tags(states)


class _PairGraph(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.pairs = network.pairs

    def forward(
        self, states: Tensor, unit_counts: Tensor, triggers: Tensor, types: Tensor, own: Tensor
    ) -> tuple[Tensor, ...]:
        pairs, counts = self.pairs(states, unit_counts, triggers), unit_counts[triggers[:, 0]]
        slots = self.pairs.slots(pairs)
        roles = self.pairs.roles(pairs, slots, types)
        none = torch.where(own[:, None], roles.softmax(-1)[..., 0], slots.softmax(-1)[..., 0])
        likely = (none < 1 - LIKELY) & within(counts, pairs)
        # Each trigger is listed too, and dropped by the decoder: the graph needs at least one row.
        likely = likely | (torch.arange(pairs.shape[1])[None] == triggers[:, 1:2])
        found = likely.nonzero()
        rows, anchors = found.unbind(1)
        flat = rows * pairs.shape[1] + anchors
        extents = self.pairs.extents(pairs, counts, rows, anchors)
        return found, slots.flatten(0, 1)[flat], roles.flatten(0, 1)[flat], extents


def export(run: Checkpoint, folder: Path) -> None:
    network = run.network.eval()
    text = "One line. And then a second, longer line."
    windows = list(run.vocabulary.cutter().windows(text, [(0, 9), (10, len(text))], "en"))
    inputs = {name: torch.from_numpy(array) for name, array in stack(windows).items()}
    with torch.no_grad():
        pair_inputs = {
            "states": network.encoder(**inputs),
            "unit_counts": inputs["unit_counts"],
            "triggers": torch.tensor([[0, 0, 0], [1, 1, 2], [1, 3, 3]]),
            "types": torch.tensor([0, 1, 1]),
            "own": torch.tensor([False, False, True]),
        }
    memories = io.BytesIO()
    tables = {name: getattr(network.memories, name).detach().half().numpy() for name in MEMORIES}
    np.savez_compressed(memories, **tables)
    files = {
        "encoder.onnx": to_onnx(_EncoderGraph(network), inputs, ["unit_states", "tags"]),
        "pairs.onnx": to_onnx(
            _PairGraph(network), pair_inputs, ["found", "slots", "roles", "extents"]
        ),
        "memories.npz": memories.getvalue(),
        "tokenizer.json": run.vocabulary.tokenizer.encode(),
        "lemmas.json": json.dumps(lemma_exceptions(), separators=(",", ":")).encode(),
    }
    schemas = network.labels.schemas
    manifest = {
        "training": {**run.about, "steps": run.step},
        "sizes": asdict(network.sizes),
        "opening": run.vocabulary.opening,
        "closing": run.vocabulary.closing,
        "settings": {name: asdict(Settings()) for name in (OPEN, *schemas)},
        "schemas": [asdict(schema) for schema in schemas.values()],
    }
    write_folder(folder, files, manifest)


def to_onnx(
    graph: nn.Module, inputs: dict[str, Tensor], outputs: list[str], int8: bool = True
) -> bytes:
    axes = {name: {axis: f"{name}_{axis}" for axis in range(t.ndim)} for name, t in inputs.items()}
    with TemporaryDirectory() as scratch, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        plain, small = Path(scratch, "fp32.onnx"), Path(scratch, "int8.onnx")
        torch.onnx.export(
            graph.eval(),
            tuple(inputs.values()),
            plain,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes=axes,
            opset_version=20,
            dynamo=False,
        )
        model = onnx.load(plain)
        _name_weights(model, graph)
        if not int8:
            return model.SerializeToString()
        for table in _TABLES:
            _shrink_table(model, table)
        logging.disable(logging.WARNING)  # the quantiser advises on every tensor
        try:
            # Seven-bit signed weights cannot overflow on CPUs without VNNI.
            quantize_dynamic(
                model,
                small,
                op_types_to_quantize=["MatMul", "LSTM"],
                per_channel=True,
                reduce_range=True,
                weight_type=QuantType.QInt8,
                extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
            )
        finally:
            logging.disable(logging.NOTSET)
        return small.read_bytes()


def _name_weights(model: onnx.ModelProto, graph: nn.Module) -> None:
    """Give transposed matrices their parameters' names again, so that `restore` can find them."""
    names = {
        weight.detach().T.numpy().tobytes(): f"{name}.T"
        for name, weight in graph.named_parameters()
        if weight.ndim == 2
    }
    renamed = {}
    for tensor in model.graph.initializer:
        if tensor.name.startswith("onnx::MatMul") and (name := names.get(tensor.raw_data)):
            renamed[tensor.name] = name
            tensor.name = name
    for node in model.graph.node:
        node.input[:] = [renamed.get(name, name) for name in node.input]


def _shrink_table(model: onnx.ModelProto, name: str) -> None:
    """Store a large table in int8 with a scale a row; the quantiser has one scale for all."""
    graph = model.graph
    table = next((tensor for tensor in graph.initializer if tensor.name == name), None)
    if table is None:
        return
    weights = numpy_helper.to_array(table)
    scales = np.abs(weights).max(1, keepdims=True).clip(1e-9) / 127
    graph.initializer.remove(table)
    graph.initializer.extend(
        [
            numpy_helper.from_array(np.rint(weights / scales).astype(np.int8), f"{name}_quantized"),
            numpy_helper.from_array(scales, f"{name}_scale"),
        ]
    )
    nodes, make = [], onnx.helper.make_node
    for node in graph.node:
        if name not in node.input:
            nodes.append(node)
            continue
        ids, out = node.input[1], node.output[0]
        nodes += [
            make("Gather", [f"{name}_quantized", ids], [f"{out}/int8"]),
            make("Gather", [f"{name}_scale", ids], [f"{out}/scale"]),
            make("Cast", [f"{out}/int8"], [f"{out}/float"], to=onnx.TensorProto.FLOAT),
            make("Mul", [f"{out}/float", f"{out}/scale"], [out]),
        ]
    del graph.node[:]
    graph.node.extend(nodes)
