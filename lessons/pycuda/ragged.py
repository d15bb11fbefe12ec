"""Packs the structs of exercise 08 from NumPy arrays, and doubles them with your own kernel, double_rows."""

import check_setup  # noqa: F401  Stops with advice if there is no PyCUDA or no GPU.

# isort: split
import argparse
import sys
from pathlib import Path

import numpy as np
import pycuda.autoinit  # noqa: F401  Starts the first GPU.
import pycuda.driver as cuda
from numpy.typing import NDArray
from pycuda.compiler import SourceModule

COURSE = Path(__file__).resolve().parents[2]
EXERCISE = COURSE / "problem_sets" / "08_ragged"
SOLUTION = COURSE / "solutions" / "08_ragged" / "student_func.cu"

# align=True pads as the C++ compiler does. A device pointer is just a number to Python.
ROW = np.dtype([("length", np.int32), ("values", np.uintp)], align=True)

Values = NDArray[np.float32]


def compile_file(file: Path) -> SourceModule:
    source = file.read_text(encoding="utf-8-sig", errors="replace")
    source += f'\nstatic_assert(sizeof(Row) == {ROW.itemsize}, "NumPy and nvcc must agree on the layout");\n'
    # PyCUDA would wrap the whole file in extern "C", which C++ headers do not survive.
    return SourceModule(source, no_extern_c=True, include_dirs=[str(EXERCISE), str(EXERCISE.parent)])


def doubled_by(module: SourceModule, rows: list[Values]) -> list[Values]:
    # This list owns the device's arrays: each is freed as soon as Python holds it no more.
    d_arrays = [cuda.to_device(row) for row in rows]
    structs = np.array([(row.size, int(d_array)) for row, d_array in zip(rows, d_arrays, strict=True)], dtype=ROW)
    d_structs = cuda.to_device(structs)

    module.get_function("double_rows")(d_structs, np.int32(len(rows)), block=(128, 1, 1), grid=(len(rows), 1))
    return [cuda.from_device_like(d_array, row) for row, d_array in zip(rows, d_arrays, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--solution", action="store_true", help="use the solution's kernel instead")
    file = SOLUTION if parser.parse_args().solution else EXERCISE / "student_func.cu"
    if not file.exists():
        parser.error(f"this course has no {file.relative_to(COURSE)}")
    print("Using", file.relative_to(COURSE))

    rows = [np.arange(1, length + 1, dtype=np.float32) for length in (3, 1, 5, 1000)]
    try:
        results = doubled_by(compile_file(file), rows)
    except (OSError, cuda.Error, cuda.CompileError) as error:
        sys.exit(f'{error}\nThe file must hold the extern "C" kernel double_rows. Check it with: ./lab grade ragged')

    with np.printoptions(threshold=8, edgeitems=2, formatter={"float": "{:g}".format}):
        for row, result in zip(rows, results, strict=True):
            print(row, "->", result)
    if all(map(np.array_equal, results, rows)):
        sys.exit("Nothing changed. Have you filled in TODO 3?")
    if not all(map(np.array_equal, results, (2 * row for row in rows))):
        sys.exit(
            "Not every value was doubled. If ./lab grade ragged passes, your kernel expects another launch than "
            "this script's, which has a block of 128 threads for each row. Change the launch in doubled_by to yours."
        )
    print("Every value was doubled.")


if __name__ == "__main__":
    main()
