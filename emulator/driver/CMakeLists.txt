# Our driver API. The emulator's functions stay undefined, so that no path into the build is recorded.
list_toolkit_names(cuda.h "[ (](cu[A-Z][A-Za-z0-9_]+)" "EMULATOR_FUNCTION(\\1)" driver_functions.inc)
list_toolkit_names(cuda.h "\n +(CUDA_SUCCESS|CUDA_ERROR_[A-Z0-9_]+) += " "EMULATOR_ERROR(\\1)" driver_errors.inc)

# The archive goes into C++ programs, which can then never pick up a real driver instead.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(emulated_driver STATIC ${sources})
set_target_properties(emulated_driver PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/lab")
set_source_files_properties(nvrtc.cpp shared/missing.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# libcuda.so.1 is for Python. It has all but nvrtc.cpp.
list(FILTER sources EXCLUDE REGEX "/nvrtc\\.cpp$")
file(GLOB shared_sources CONFIGURE_DEPENDS shared/*.cpp)
add_library(emulated_libcuda SHARED ${sources} ${shared_sources})
set_target_properties(emulated_libcuda PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1
                                                  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/lab/python")
target_link_libraries(emulated_libcuda PRIVATE ${CMAKE_DL_LIBS})
target_link_options(emulated_libcuda PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/shared/exports.map")

foreach(target emulated_driver emulated_libcuda)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_BINARY_DIR}")
  target_include_directories(${target} SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  # With no line numbers, so that a finding is always placed in the user's file.
  target_compile_options(${target} PRIVATE -O0 -g0 -Wno-deprecated-declarations)
endforeach()

file(GLOB scripts CONFIGURE_DEPENDS ../python/*.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script FILENAME name)
  configure_file("${script}" "${PROJECT_BINARY_DIR}/lib/lab/python/${name}" COPYONLY)
endforeach()
