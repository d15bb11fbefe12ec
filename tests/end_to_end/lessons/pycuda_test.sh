# shellcheck shell=bash
# shellcheck disable=SC2154 # `scratch` and `repository` come from tests/shell/run.sh.
# Each script of the PyCUDA lesson says what a machine lacks, when it is run without the lab.

# expect_need TEXT: the scripts see only the packages in this folder, and no nvcc.
expect_need() {
  local python script
  python=$(python3 -c 'import sys; print(sys.executable)') || skip "there is no python3"
  for script in "$repository"/lessons/pycuda/*.py; do
    expect_status 3 env PYTHONPATH="$scratch" PATH="$scratch" "$python" -B -S "$script"
    expect_in stderr "This script needs $1"
    expect_not_in stderr Traceback
  done
}

# install_pycuda LINE...: a stand-in whose driver module has these lines.
install_pycuda() {
  mkdir pycuda
  touch pycuda/__init__.py numpy.py
  printf '%s\n' 'class Error(Exception): pass' "$@" >pycuda/driver.py
}

test_without_pycuda() { expect_need "PyCUDA, which this Python lacks"; }

test_without_numpy() {
  install_pycuda && rm numpy.py
  expect_need NumPy
}

test_without_a_driver() {
  install_pycuda 'raise ImportError("libcuda.so.1: cannot open shared object file")'
  expect_need "NVIDIA's driver"
  expect_in stderr libcuda.so.1
}

test_without_a_gpu() {
  install_pycuda 'def init(): raise Error("cuInit failed: no CUDA-capable device is detected")'
  expect_need "an NVIDIA GPU"
}

test_without_nvcc() {
  install_pycuda 'def init(): pass' 'def Device(number): pass'
  expect_need "nvcc on the PATH"
}
