"""A trained linker written into a copy of its reader's model folder, and read back."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import onnx
import torch

from thence.models.folder import LinkSettings, ModelFolder, write_folder
from thence.training.export import to_onnx
from thence.training.linker.network import LinkerNetwork
from thence.training.restore import stored_weights

GRAPHS = {"spans.onnx": "reading", "order.onnx": "order", "antecedents.onnx": "antecedents"}


def export(network: LinkerNetwork, base: ModelFolder, folder: Path, about: dict[str, Any]) -> None:
    network.eval()
    spans = {
        "states": torch.ones(9, base.manifest["sizes"]["width"]),
        "marks": torch.ones(9, 3, dtype=torch.int64),
        "events": torch.ones(5, 3, dtype=torch.int64),
        "mentions": torch.ones(6, 3, dtype=torch.int64),
    }
    with torch.no_grad():
        vectors, _, happenings, _ = network.reading(**spans)
    order = {
        "events": vectors,
        "pairs": torch.ones(7, 5, dtype=torch.int64),
        "members": torch.tensor(6),
    }
    antecedents = {
        "vectors": happenings,
        "rows": torch.arange(5),
        "earlier": torch.ones(5, 8, dtype=torch.int64),
        "features": torch.ones(4, 5, 8, dtype=torch.int64),
    }
    outputs = ["event_vectors", "traits", "happenings", "referents"]
    files = {name: base.read(name) for name in base.manifest["files"]} | {
        "spans.onnx": to_onnx(network.reading, spans, outputs),
        # An int8 scale would let one pair's score depend on which others were asked for.
        "order.onnx": to_onnx(network.order, order, ["attended", "alone"], int8=False),
        "antecedents.onnx": to_onnx(network.antecedents, antecedents, ["logits"], int8=False),
    }
    linker = {"training": about, "settings": asdict(LinkSettings())}
    write_folder(folder, files, base.manifest | {"linker": linker})


def restore(model: ModelFolder) -> LinkerNetwork:
    network = LinkerNetwork(model.manifest["sizes"]["width"])
    for file, part in GRAPHS.items():
        weights = stored_weights(onnx.load_from_string(model.read(file)).graph)
        module = getattr(network, part)
        module.load_state_dict({name: torch.tensor(weights[name]) for name in module.state_dict()})
    return network
