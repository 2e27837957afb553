"""Running a trained model with numpy and onnxruntime. Training prepares and decodes text with this code too."""
