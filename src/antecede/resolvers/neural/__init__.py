"""The neural resolver: NumPy around ONNX Runtime."""

import os

# Unless told before its import, ONNX Runtime records usage events and sends them to its maker.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
