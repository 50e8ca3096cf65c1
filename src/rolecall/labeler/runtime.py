"""An exported network in ONNX Runtime, behind the annotator's interface."""

import onnxruntime

from rolecall.errors import ModelError
from rolecall.labeler.annotator import Arrays
from rolecall.labeler.folder import ModelFolder

STAGES = ("words", "roles")
PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}


class OnnxBackend:
    """Each call uses one core. Batches side by side are faster than one batch over several cores."""

    def __init__(self, folder: ModelFolder, device: str = "cpu") -> None:
        provider = PROVIDERS[device]
        if provider not in onnxruntime.get_available_providers():
            raise ModelError(
                f"cannot run on {device}: this ONNX Runtime has no {provider}; install onnxruntime-gpu in its place"
            )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        # Plans of memory are kept per input shape, and ours rarely repeat.
        options.enable_mem_pattern = False
        self._stages = {}
        for stage in STAGES:
            # Not by its path, which ONNX Runtime refuses unless it is UTF-8.
            session = onnxruntime.InferenceSession(folder.read(f"{stage}.onnx"), options, [provider])
            # It keeps the whole file only to start again on the CPU, should another provider fail.
            session.disable_fallback()
            session._model_bytes = None
            # Where the provider does not start, ONNX Runtime quietly takes the CPU.
            if provider not in session.get_providers():
                raise ModelError(
                    f"cannot run on {device}: ONNX Runtime found no GPU, or not its CUDA and cuDNN libraries"
                )
            inputs, outputs = ([node.name for node in nodes] for nodes in (session.get_inputs(), session.get_outputs()))
            self._stages[stage] = session, inputs, outputs

    def run(self, stage: str, arrays: Arrays) -> Arrays:
        session, inputs, outputs = self._stages[stage]
        return dict(zip(outputs, session.run(outputs, {name: arrays[name] for name in inputs}), strict=True))
