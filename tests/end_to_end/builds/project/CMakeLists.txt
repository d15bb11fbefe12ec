# As a course would write it, with no thought of the emulator.
cmake_minimum_required(VERSION 3.22)
project(Squares LANGUAGES CXX)
set(CMAKE_CUDA_ARCHITECTURES 75 86)
enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)

add_library(kernels STATIC squares.cu square.cu)
set_target_properties(kernels PROPERTIES CUDA_SEPARABLE_COMPILATION ON)

add_executable(squares main.cpp)
target_link_libraries(squares PRIVATE kernels CUDA::cudart)
