"""Open ONNX files. Import this module only where a model needs it, because onnxruntime is slow to import."""

import os
from pathlib import Path

from argxai.extras import guard_optional_imports

# onnxruntime sends telemetry unless this is set before the import, which a clinical system must not do.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

with guard_optional_imports("A neural or ONNX model"):
    import onnxruntime
    from onnxruntime import InferenceSession


def open_session(source: Path | bytes) -> InferenceSession:
    """Return a single-threaded CPU session, whose fixed summation order makes results bitwise reproducible.

    Threads may share a session, which is how a server uses several cores.

    Args:
        source: The path of an ONNX file, or its content.
    """
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.inter_op_num_threads = 1
    options.use_deterministic_compute = True
    options.log_severity_level = 4  # failures are raised; do not print them as well
    model = source if isinstance(source, bytes) else str(source)
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
