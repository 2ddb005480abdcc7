"""A model folder: its manifest, and its files checked against that manifest."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, TypeVar

from thence.errors import ModelError
from thence.models.schema import Labels, Schema

Loaded = TypeVar("Loaded")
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


@dataclass(frozen=True)
class LinkSettings:
    """How likely an antecedent must be, by the kind of mention. Chosen on dev sets."""

    name: float = 0.5
    description: float = 0.5
    pronoun: float = 0.3
    happening: float = 0.5


class Folder:
    """Files of weights, each checked against the manifest as it is read."""

    def __init__(self, path: Path, cure: str) -> None:
        self.path, self._cure = path, cure
        file = path / MANIFEST
        try:
            self.manifest: dict[str, Any] = json.loads(file.read_bytes())
            if self.manifest["format"] != FORMAT:
                raise ModelError(
                    f"{file}: format {self.manifest['format']} is not {FORMAT}; upgrade thence"
                )
            self._checksums = dict(self.manifest["files"])
            self._unpack()
        except OSError as error:
            raise ModelError(
                f"{file}: {error.strerror}; give a folder made by `thence train`"
            ) from error
        except (ValueError, KeyError, TypeError) as error:
            raise ModelError(f"{file} is damaged; {cure}") from error

    def _unpack(self) -> None:
        """Take from the manifest what this kind of folder holds."""

    @cached_property
    def version(self) -> str:
        """Changes with any file or setting."""
        return checksum(json.dumps(self.manifest, sort_keys=True).encode())[:12]

    def read(self, name: str) -> bytes:
        file = self.path / name
        try:
            data = file.read_bytes()
        except OSError as error:
            raise ModelError(f"{file}: {error.strerror}; {self._cure}") from error
        if checksum(data) != self._checksums.get(name):
            raise ModelError(f"{file} is damaged (its checksum differs); {self._cure}")
        return data


class ModelFolder(Folder):
    """A reader and, if it has `links`, its linker."""

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        cure = "reinstall thence" if path is None else "export or copy the model again"
        super().__init__(SHIPPED if path is None else Path(path), cure)

    def _unpack(self) -> None:
        self.labels = Labels([Schema.from_dict(item) for item in self.manifest["schemas"]])
        self.settings = {k: Settings(**v) for k, v in self.manifest["settings"].items()}
        linker = self.manifest.get("linker")
        self.links = LinkSettings(**linker["settings"]) if linker else None


def loaded(load: Callable[[Path], Loaded], folder: str | os.PathLike[str]) -> Loaded:
    """Once a process, and again if the folder is retrained."""
    manifest = Path(folder).resolve() / MANIFEST
    return _loaded(load, manifest.parent, manifest.stat().st_mtime_ns if manifest.exists() else 0)


@lru_cache(maxsize=6)
def _loaded(load: Callable[[Path], Any], folder: Path, _version: int) -> Any:
    return load(folder)


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def write_manifest(folder: Path, manifest: dict[str, Any]) -> None:
    partial = folder / f"{MANIFEST}.part"
    partial.write_text(json.dumps(manifest, ensure_ascii=False, indent=1) + "\n", "utf-8")
    partial.replace(folder / MANIFEST)


def write_folder(folder: Path, files: dict[str, bytes], about: dict[str, Any]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        (folder / name).write_bytes(data)
    checksums = {name: checksum(data) for name, data in files.items()}
    write_manifest(folder, {"format": FORMAT, **about, "files": checksums})
