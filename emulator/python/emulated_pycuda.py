"""Makes PyCUDA compile for the emulator, and compares what a launch passes with the kernel's parameters."""

import contextlib
import functools
import hashlib
import os
import sys
from collections.abc import Callable
from typing import Any

import emulated_cuda
from emulated_arguments import Contents, check_argument, check_result

_opened_sources: set[str] = set()


def note_opened_file(event: str, details: tuple[Any, ...]) -> None:
    """A kernel's source may have been read from a file of its own."""
    is_read = event == "open" and details[1] == "r" and isinstance(details[0], str | os.PathLike)
    if is_read and (file := os.fsdecode(details[0])).endswith((".cu", ".cuh", ".h", ".cpp", ".c")):
        _opened_sources.add(os.path.abspath(file))


def _users_files() -> list[str]:
    # Not getattr, to which some modules answer by importing more.
    modules = (getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values()))
    files = {file for file in modules if isinstance(file, str) and file.endswith(".py")} | _opened_sources
    return sorted(filter(emulated_cuda.is_users_file, files))


def _adapt_compiler(compiler: Any) -> None:
    original = compiler.compile_plain

    def compile_plain(source: str, options: list[str], keep: bool, nvcc: str, cache: str, _target: str = "") -> Any:
        placed = emulated_cuda.place_source(source, _users_files())
        kept = [option for option in options if option not in ("-G", "--device-debug", "-lineinfo")]
        # PyCUDA's cache would not notice that only the #line directives have changed.
        digest = "-DCUDA_EMULATOR_SOURCE=" + hashlib.sha256(placed.encode()).hexdigest()
        debug = "-lineinfo" if emulated_cuda.IS_OPTIMISED else "-G"
        return original(placed, [*kept, digest, debug], keep, nvcc, cache, "ptx")

    compiler.compile_plain = compile_plain


def _adapt_driver(driver: Any) -> None:
    # For allocations, which have no type. By address: what was last copied there, or the parameter that it last was.
    allocations = (driver.DeviceAllocation, driver.PooledDeviceAllocation)
    uploaded: dict[int, Contents] = {}
    passed: dict[int, tuple[str, emulated_cuda.Parameter]] = {}

    def check_launch(function: Any, arguments: tuple[Any, ...]) -> None:
        kernel, parameters = function.emulated_signature
        if len(parameters) != len(arguments):  # The driver compares their sizes.
            return
        for parameter, argument in zip(parameters, arguments, strict=True):
            if isinstance(argument, allocations):
                passed[int(argument)] = (kernel, parameter)
                address, contents = int(argument), uploaded.pop(int(argument), None)
            elif isinstance(argument, driver.ArgumentHandler):
                address, contents = int(argument.get_device_alloc()), Contents.of(argument.array)
            elif isinstance(getattr(argument, "base", None), driver.ManagedAllocation):
                address, contents = int(argument.base), Contents.of(argument)
            else:
                address, contents = int(getattr(argument, "gpudata", None) or 0), Contents.of(argument)
            if contents is not None and parameter.name:
                check_argument(kernel, parameter, contents, address)

    def note_upload(target: Any, source: Any, *_: Any) -> None:
        if isinstance(target, allocations):
            uploaded.pop(int(target), None)
            passed.pop(int(target), None)
            if contents := Contents.of(source):
                uploaded[int(target)] = contents

    def check_download(target: Any, source: Any, *_: Any) -> None:
        if isinstance(source, allocations) and int(source) in passed and (contents := Contents.of(target)):
            check_result(*passed.pop(int(source)), contents)

    def wrap(owner: Any, name: str, before: Callable[..., None]) -> None:
        original = getattr(owner, name)

        @functools.wraps(original)
        def wrapper(*arguments: Any, **keywords: Any) -> Any:
            with contextlib.suppress(TypeError):  # PyCUDA's own message on a wrong call is the better one.
                before(*arguments)
            return original(*arguments, **keywords)

        setattr(owner, name, wrapper)

    get_function, to_device = driver.Module.get_function, driver.to_device

    def to_device_with_type(source: Any) -> Any:
        allocation = to_device(source)  # It copies plain bytes.
        note_upload(allocation, source)
        return allocation

    def get_described_function(module: Any, name: str) -> Any:
        function = get_function(module, name)
        function.emulated_signature = (name, emulated_cuda.parameters_of_latest_kernel())
        return function

    driver.Module.get_function, driver.to_device = get_described_function, to_device_with_type
    wrap(driver.Function, "__call__", lambda function, *arguments: check_launch(function, arguments))
    for ending in ("", "_async"):
        wrap(driver, "memcpy_htod" + ending, note_upload)
        wrap(driver, "memcpy_dtoh" + ending, check_download)


ADAPTERS = {"pycuda.compiler": _adapt_compiler, "pycuda.driver": _adapt_driver}
