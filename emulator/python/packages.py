"""Finds the Python to run a script with: packages.py REPLY CACHE CUDA_MAJOR HEADERS LIBRARIES active|own SCRIPT

That is this one, if it has the CUDA packages that the script imports. Otherwise it is the lab's own virtual
environment, which gets them when they are first needed. The interpreter's path is written to the file REPLY.
"""

from __future__ import annotations

import ast
import fcntl
import importlib.metadata
import importlib.util
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

FAILED = 3
# numba-cuda 0.30 does not work with NumPy 2.5.
NUMPY = "numpy==2.2.6" if sys.version_info < (3, 14) else "numpy==2.3.5"
PYCUDA = "pycuda==2026.1"

# What PyCUDA uses of cudaProfiler.h, which a small toolkit lacks.
PROFILER_HEADER = """#pragma once
#include <cuda.h>
enum CUoutput_mode { CU_OUT_KEY_VALUE_PAIR, CU_OUT_CSV };
extern "C" CUresult cuProfilerInitialize(const char*, const char*, CUoutput_mode), cuProfilerStart(), cuProfilerStop();
"""

# By the name that a script imports: the module that shows it is there, and versions that are known to work.
KNOWN = {
    "numpy": ("numpy", [NUMPY]),
    "pycuda": ("pycuda", [NUMPY, PYCUDA]),
    "numba": ("numba_cuda", [NUMPY, "numba-cuda[cu{major}]==0.30.4", "numba==0.68.1", "cuda-core==1.3.1"]),
}


def imports_of(script: Path) -> set[str]:
    """With those of the modules beside it that it imports. A syntax error is for Python itself to report."""
    found: set[str] = set()
    unread = [script]
    while unread:
        try:
            nodes = list(ast.walk(ast.parse(unread.pop().read_bytes())))
        except (OSError, SyntaxError, ValueError):
            continue
        modules = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
        modules += [node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module]
        for name in {module.split(".")[0] for module in modules} - found:
            found.add(name)
            unread += [script.parent / f"{name}.py", *(script.parent / name).glob("**/*.py")]
    return found


def version_of(package: str) -> tuple[int, ...]:
    return tuple(int(number) for number in re.findall(r"\d+", importlib.metadata.version(package))[:2])


def works_here(module: str) -> bool:
    if importlib.util.find_spec(module) is None:
        return False
    return module != "numba_cuda" or version_of("numba-cuda") > (0, 30) or version_of("numpy") < (2, 5)


def say(text: str) -> None:
    print("lab:", text, file=sys.stderr, flush=True)


def run(words: list[str], advice: str) -> None:
    done = subprocess.run(
        words, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False
    )
    if done.returncode != 0:
        sys.stderr.buffer.write(b"".join(done.stdout.splitlines(keepends=True)[-20:]))
        say(f"{shlex.join(words)} failed. {advice}")
        sys.exit(FAILED)


def install_pycuda(python: Path, headers: Path, libraries: Path) -> None:
    """Its build finds only a toolkit that has NVIDIA's usual folders and cuRAND, unless a file tells it more."""
    advice = "It needs a network, and Python's headers (python3-dev on Debian and Ubuntu)."
    folders = [str(each) for each in (libraries, libraries / "stubs", headers.parent / "lib" / "stubs")]
    settings = {
        "CUDA_INC_DIR": [str(headers)],
        "CUDA_ENABLE_CURAND": (headers / "curand.h").exists(),
        **{f"{name}_LIB_DIR": folders for name in ("CUDADRV", "CUDART", "CURAND")},
    }
    with tempfile.TemporaryDirectory() as scratch:
        run([str(python), "-m", "pip", "download", "--no-deps", "--no-binary", "pycuda", "-d", scratch, PYCUDA], advice)
        shutil.unpack_archive(next(Path(scratch).iterdir()), scratch)
        source = next(Path(scratch).glob("*/setup.py")).parent
        if not (headers / "cudaProfiler.h").exists():
            (source / "src" / "cpp" / "cudaProfiler.h").write_text(PROFILER_HEADER)
        (source / "siteconf.py").write_text("".join(f"{name} = {value!r}\n" for name, value in settings.items()))
        run([str(python), "-m", "pip", "install", str(source)], advice)


def own_python(folder: Path, requirements: list[str], headers: Path, libraries: Path) -> Path:
    python = folder / "bin" / "python"
    record = folder / "installed.txt"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with open(f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        installed = record.read_text().split() if record.exists() and python.exists() else []
        if missing := [each for each in requirements if each not in installed]:
            if os.environ.get("LAB_INSTALL") == "none":
                say(f"LAB_INSTALL is none, and this script needs: python3 -m pip install {shlex.join(missing)}")
                sys.exit(FAILED)
            say(f"installing {', '.join(missing)} in {folder}. This happens once, and may take a few minutes.")
            if not installed:
                run(
                    [sys.executable, "-m", "venv", "--clear", str(folder)],
                    "On Debian and Ubuntu, install python3-venv.",
                )
            wheels = [each for each in requirements if each != PYCUDA]
            pip = [str(python), "-m", "pip", "install", "--only-binary", ":all:"]
            run([*pip, *wheels], "It needs a network, and Python 3.10 to 3.14.")
            if PYCUDA in missing:
                install_pycuda(python, headers, libraries)
            record.write_text("\n".join(installed + missing))
    return python


def main() -> None:
    reply, cache, major, headers, libraries, choice, script = sys.argv[1:]
    if sys.version_info[:2] < (3, 10):  # noqa: UP036
        say(f"this needs Python 3.10 or later, and {sys.executable} is older.")
        sys.exit(FAILED)
    needed = [KNOWN[name] for name in sorted(imports_of(Path(script)) & KNOWN.keys())]
    python = Path(sys.executable)
    if needed and (choice == "own" or not all(works_here(module) for module, _ in needed)):
        folder = Path(cache) / f"python-{sys.version_info.major}.{sys.version_info.minor}-cuda-{major}"
        requirements = sorted({each.format(major=major) for _, versions in needed for each in versions})
        python = own_python(folder, requirements, Path(headers), Path(libraries))
    Path(reply).write_bytes(os.fsencode(python))


if __name__ == "__main__":
    main()
