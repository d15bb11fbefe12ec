# How nvcc must compile a program for the emulator: PTX for compute 7.5, left as text, with no runtime of NVIDIA's.
set(EMULATOR_NVCC_FLAGS -arch=compute_75 -Xfatbin -compress=false -cudart none -cudadevrt none PARENT_SCOPE)

add_subdirectory(report)
