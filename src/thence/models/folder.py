"""A model folder: its manifest, and its files checked against that manifest."""

from __future__ import annotations

import hashlib
import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from thence.errors import ModelError
from thence.models.schema import Labels, Schema

FORMAT = 1
MANIFEST = "manifest.json"
SHIPPED = Path(__file__).parent / "reader"
MEMORIES = ("trigger", "argument", "argument_trigger")
OPEN = "open"
"""The key of the settings for untyped events and for slots."""


@dataclass(frozen=True)
class Settings:
    """How the decoder treats one schema. Chosen on dev sets."""

    trigger: float = 0.4
    argument: float = 0.4
    memories: list[str] = field(default_factory=list)


class ModelFolder:
    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self.path = SHIPPED if path is None else Path(path)
        self._cure = "reinstall thence" if path is None else "export or copy the model again"
        file = self.path / MANIFEST
        try:
            self.manifest: dict[str, Any] = json.loads(file.read_bytes())
            if self.manifest["format"] != FORMAT:
                raise ModelError(
                    f"{file}: format {self.manifest['format']} is not {FORMAT}; upgrade thence"
                )
            self.labels = Labels([Schema.from_dict(item) for item in self.manifest["schemas"]])
            self.settings = {k: Settings(**v) for k, v in self.manifest["settings"].items()}
            self._checksums = dict(self.manifest["files"])
        except OSError as error:
            raise ModelError(
                f"{file}: {error.strerror}; give a folder made by `thence train reader`"
            ) from error
        except (ValueError, KeyError, TypeError) as error:
            raise ModelError(f"{file} is damaged; {self._cure}") from error

    def read(self, name: str) -> bytes:
        file = self.path / name
        try:
            data = file.read_bytes()
        except OSError as error:
            raise ModelError(f"{file}: {error.strerror}; {self._cure}") from error
        if checksum(data) != self._checksums.get(name):
            raise ModelError(f"{file} is damaged (its checksum differs); {self._cure}")
        return data


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def write_manifest(folder: Path, manifest: dict[str, Any]) -> None:
    partial = folder / f"{MANIFEST}.part"
    partial.write_text(json.dumps(manifest, ensure_ascii=False, indent=1) + "\n", "utf-8")
    partial.replace(folder / MANIFEST)
