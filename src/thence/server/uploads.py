"""Files that were sent, as documents."""

import hashlib
import re
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.datastructures import UploadFile

from thence.document import Document
from thence.sources.files import read

_UNSAFE = re.compile(r'[\x00-\x1f<>:"|?*\ud800-\udfff]')


class Uploads:
    """Copies in a folder of their own, which outlive the request."""

    def __init__(self, files: Sequence[UploadFile]) -> None:
        self._folder, self._paths = TemporaryDirectory(prefix="thence-"), []
        for file in files:
            name = _UNSAFE.sub("_", re.split(r"[/\\]", file.filename or "")[-1])[-60:].strip(". ")
            # Two files of one name must not pass for two versions of one file.
            digest = hashlib.file_digest(file.file, "sha256").hexdigest()[:8]  # type: ignore[call-overload]
            path = Path(self._folder.name, f"upload-{digest}", name or "file")
            path.parent.mkdir(exist_ok=True)
            file.file.seek(0)
            with path.open("wb") as copy:
                shutil.copyfileobj(file.file, copy)
            self._paths.append(path)

    def documents(self) -> Iterator[Document]:
        """Once only: the copies are then removed."""
        with self._folder:
            for path in self._paths:
                for document in read(path):
                    name = path.relative_to(self._folder.name).as_posix()
                    source = document.source and replace(document.source, file=name)
                    yield replace(document, source=source)
