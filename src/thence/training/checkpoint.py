"""A training run on disk. Tensors and plain data only, so loading one runs no code."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch

from thence.models.schema import Labels, Schema
from thence.training.encoder import Sizes
from thence.training.network import Network
from thence.training.pretrained import Vocabulary

NAME = "checkpoint.pt"


@dataclass
class Checkpoint:
    network: Network
    vocabulary: Vocabulary
    about: dict[str, Any]
    """The encoder, seed and sets of the run, for the manifest."""
    step: int = 0
    optimizers: list[dict[str, Any]] = field(default_factory=list)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        state = {
            "sizes": asdict(self.network.sizes),
            "schemas": [asdict(schema) for schema in self.network.labels.schemas.values()],
            "weights": self.network.state_dict(),
            "vocabulary": asdict(self.vocabulary),
            "about": self.about,
            "step": self.step,
            "optimizers": self.optimizers,
        }
        partial = folder / f"{NAME}.part"
        torch.save(state, partial)
        partial.replace(folder / NAME)

    @classmethod
    def load(cls, folder: Path) -> "Checkpoint":
        state = torch.load(folder / NAME, weights_only=True)
        labels = Labels([Schema.from_dict(schema) for schema in state["schemas"]])
        network = Network(Sizes(**state["sizes"]), labels)
        network.load_state_dict(state["weights"])
        vocabulary = Vocabulary(**state["vocabulary"])
        return cls(network, vocabulary, state["about"], state["step"], state["optimizers"])
