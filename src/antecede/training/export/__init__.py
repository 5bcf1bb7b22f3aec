"""ONNX export and import of a trained network."""
