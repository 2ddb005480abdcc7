"""Named arrays as one file, with large matrices in int8."""

import io
from collections.abc import Mapping
from typing import Any

import numpy as np

_SCALE, _LARGE = ".scale", 4096


def pack_arrays(arrays: Mapping[str, Any]) -> bytes:
    stored: dict[str, Any] = {}
    for name, array in arrays.items():
        if array.dtype.kind == "f" and array.ndim == 2 and array.size >= _LARGE:
            scale = stored[name + _SCALE] = np.abs(array).max(1, keepdims=True).clip(1e-9) / 127
            array = np.rint(array / scale).astype(np.int8)
        stored[name] = array
    stream = io.BytesIO()
    np.savez_compressed(stream, **stored)
    return stream.getvalue()


def unpack_arrays(data: bytes) -> dict[str, Any]:
    with np.load(io.BytesIO(data)) as stored:
        arrays = dict(stored)
    for name in [name for name in arrays if name.endswith(_SCALE)]:
        arrays[name.removesuffix(_SCALE)] = arrays[name.removesuffix(_SCALE)] * arrays.pop(name)
    return arrays
