"""Exported networks, ready to run."""

from typing import Any

import onnxruntime


def session(graph: bytes) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # articles spread over cores better than matrices do
    options.enable_mem_pattern = False  # it would keep a plan for every input shape
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
