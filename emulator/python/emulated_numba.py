"""Makes Numba compile for the emulator, and tells the emulator the names, types and shapes of its arrays."""

import threading
from typing import Any

import emulated_cuda

_current = threading.local()  # The variable that is being compiled, and the names of the arguments of a launch.


def _adapt_compiler(compiler: Any) -> None:
    original = compiler.compile_extra

    def compile_extra(*arguments: Any, **keywords: Any) -> Any:
        # Unlike debug=True, this changes no result: that would also turn on assertions and ZeroDivisionError.
        if "flags" in keywords and emulated_cuda.is_users_file(keywords["func"].__code__.co_filename):
            flags = keywords["flags"]
            flags.debuginfo = True
            if "g" not in (flags.nvvm_options or {}):
                flags.dbg_directives_only = emulated_cuda.IS_OPTIMISED
            if flags.nvvm_options and not emulated_cuda.IS_OPTIMISED:
                flags.nvvm_options.update(g=None, opt=0)
                flags.dbg_extend_lifetimes = True
        return original(*arguments, **keywords)

    compiler.compile_extra = compile_extra


def _adapt_linker(driver: Any) -> None:
    class PtxLinker(driver._Linker):  # type: ignore[misc]
        """Our driver links PTX texts that come one after another."""

        info_log = ""

        def __init__(self, **keywords: Any) -> None:
            super().__init__(**keywords | {"lto": False})

        def complete(self) -> Any:
            texts = (part.code for part in self._object_codes if part.code_type != "library")
            return driver.ObjectCode.from_cubin(b"\n".join(text.rstrip(b"\0") for text in texts) + b"\0")

    driver._Linker = PtxLinker


def _adapt_dispatcher(dispatcher: Any) -> None:
    original_launch, original_prepare = dispatcher._Kernel.launch, dispatcher._Kernel._prepare_args
    fields = ("meminfo", "parent", "size", "itemsize", "address")  # Of an array, before its shape and its strides.

    def launch(kernel: Any, arguments: Any, *rest: Any, **keywords: Any) -> None:
        _current.names = dict(zip(map(id, arguments), kernel.py_func.__code__.co_varnames, strict=False))
        original_launch(kernel, arguments, *rest, **keywords)

    def prepare_args(kernel: Any, numba_type: Any, value: Any, stream: Any, results: Any, prepared: list[Any]) -> None:
        first = len(prepared)
        original_prepare(kernel, numba_type, value, stream, results, prepared)
        if not isinstance(numba_type, dispatcher.types.Array):
            return
        array = dict(zip(fields, prepared[first:], strict=False))
        shape = prepared[first + len(fields) :][: numba_type.ndim] if numba_type.layout == "C" else ()
        name = _current.names.get(id(value), "")
        kind = getattr(getattr(value, "dtype", None), "kind", "V")
        emulated_cuda.describe_array(int(array["address"] or 0), name, kind, array["itemsize"], shape)

    dispatcher._Kernel.launch, dispatcher._Kernel._prepare_args = launch, prepare_args


def _adapt_lowering(lowering: Any) -> None:
    original_assign, original_delete = lowering.Lower.lower_assign, lowering.Lower.delvar

    def lower_assign(lower: Any, numba_type: Any, assignment: Any) -> Any:
        _current.variable = assignment.target.unversioned_name
        return original_assign(lower, numba_type, assignment)

    def delvar(lower: Any, name: str) -> None:
        # Numba sets a variable to 0 after its last use, and a trace would show that.
        if emulated_cuda.IS_OPTIMISED or not isinstance(lower.typeof(name), lowering.types.Number):
            original_delete(lower, name)

    def pre_lower(lower: Any) -> None:
        original_start(lower)
        # A variable that changes its type would become a union, and a trace could not tell which member it holds.
        lower.poly_var_typ_map = {}

    original_start, lowering.CUDALower.pre_lower = lowering.CUDALower.pre_lower, pre_lower
    lowering.Lower.lower_assign, lowering.Lower.delvar = lower_assign, delvar


def _adapt_arrays(cudaimpl: Any) -> None:
    original = cudaimpl._generic_array

    def generic_array(context: Any, builder: Any, *, shape: Any, dtype: Any, symbol_name: str, **rest: Any) -> Any:
        name = getattr(_current, "variable", "")
        if rest["addrspace"] == cudaimpl.nvvm.ADDRSPACE_SHARED and name.isascii() and name.isidentifier():
            symbol_name = f"_ZN{len(symbol_name)}{symbol_name}{len(name)}{name}E"  # In C++, symbol_name::name.
            element_bytes = context.get_abi_sizeof(context.get_data_type(dtype))
            # The names of the types of numbers start as NumPy's kinds do: float32, int8, uint8.
            emulated_cuda.describe_symbol(symbol_name, str(dtype)[0], element_bytes, shape)
        return original(context, builder, shape=shape, dtype=dtype, symbol_name=symbol_name, **rest)

    cudaimpl._generic_array = generic_array


ADAPTERS = {
    "numba.cuda.cudaimpl": _adapt_arrays,
    "numba.cuda.lowering": _adapt_lowering,
    "numba.cuda.compiler": _adapt_compiler,
    "numba.cuda.cudadrv.driver": _adapt_linker,
    "numba.cuda.dispatcher": _adapt_dispatcher,
}
