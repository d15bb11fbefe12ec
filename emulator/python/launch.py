"""Runs a script on the emulator, as `python SCRIPT` would: launch.py EMULATOR SCRIPT [ARGUMENT...]

PyCUDA and Numba talk to our libcuda.so.1 as they do to NVIDIA's. But they ask their compilers for a GPU's machine code,
and the emulator runs PTX. So a few of their functions are wrapped as their modules are imported.
"""

import glob
import os
import sys
import sysconfig
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType, TracebackType

import emulated_cuda
import emulated_numba
import emulated_pycuda

ADAPTERS = emulated_pycuda.ADAPTERS | emulated_numba.ADAPTERS


class AdaptingLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        ADAPTERS[module.__name__](module)


class AdaptingFinder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None = None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target) if name in ADAPTERS else None
        if spec is not None and spec.origin is not None:
            spec.loader = AdaptingLoader(name, spec.origin)
        return spec


def without_our_frames(traceback: TracebackType | None) -> TracebackType | None:
    while traceback is not None and os.path.dirname(traceback.tb_frame.f_code.co_filename) == os.path.dirname(__file__):
        traceback = traceback.tb_next
    if traceback is not None:
        traceback.tb_next = without_our_frames(traceback.tb_next)
    return traceback


def library_folders(script: str) -> list[str]:
    """Python's own, this one, and those into which packages have been installed."""
    installed = [folder for folder in sys.path if glob.glob("*.dist-info", root_dir=folder)]
    folders = [os.path.realpath(folder) + "/" for folder in (sysconfig.get_path("stdlib"), sys.path[0], *installed)]
    return [folder for folder in folders if not os.path.realpath(script).startswith(folder)]


def main() -> None:
    emulator, sys.argv = sys.argv[1], sys.argv[2:]
    script = os.path.abspath(sys.argv[0])
    os.environ["CUDA_EMULATOR_LIBRARIES"] = "\n".join(library_folders(script))
    emulated_cuda.load(emulator)
    sys.path[0] = os.path.dirname(os.path.realpath(script))
    sys.meta_path.insert(0, AdaptingFinder())
    sys.addaudithook(emulated_pycuda.note_opened_file)
    module = sys.modules["__main__"] = ModuleType("__main__")
    module.__file__ = script
    try:
        with open(script, "rb") as file:
            code = compile(file.read(), script, "exec")
        exec(code, vars(module))  # noqa: S102
    except Exception as error:  # noqa: BLE001
        traceback = without_our_frames(error.__traceback__)
        sys.excepthook(type(error), error.with_traceback(traceback), traceback)
        sys.exit(1)


if __name__ == "__main__":
    main()
