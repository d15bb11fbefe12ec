"""Says what this machine lacks for PyCUDA. Each script imports this first; you can also run it by itself."""

import importlib.util
import shutil
import sys


def what_is_missing() -> str:
    """The first thing to put right, or an empty string."""
    for module, name in (("pycuda", "PyCUDA"), ("numpy", "NumPy")):
        if importlib.util.find_spec(module) is None:
            return f"{name}, which this Python lacks. Install it with: python3 -m pip install {module}"
    try:
        import pycuda.driver as cuda
    except ImportError as error:
        return f"NVIDIA's driver and CUDA's libraries, which PyCUDA could not load: {error}"
    try:
        cuda.init()
        cuda.Device(0)
    except cuda.Error as error:
        return f"an NVIDIA GPU, and PyCUDA found none: {error}"
    if shutil.which("nvcc") is None:
        return "nvcc on the PATH, to compile its kernels. ./lab doctor says where the lab's own is."
    return ""


if missing := what_is_missing():
    print(f"This script needs {missing}", file=sys.stderr)
    print(
        "`./lab python SCRIPT` provides all of that, and needs no GPU. See lessons/pycuda/README.md.", file=sys.stderr
    )
    sys.exit(3)
if __name__ == "__main__":
    print("PyCUDA, a GPU and nvcc are all here.")
