"""Model folders, batching, ONNX Runtime and decoding. Nothing here needs PyTorch."""
