# Lists the names that `pattern` finds in one of the toolkit's headers, each as a line of code.
function(list_toolkit_names header pattern line output)
  file(READ "${EMULATOR_TOOLKIT_INCLUDE_DIR}/${header}" text)
  string(REGEX MATCHALL "${pattern}" names "${text}")
  list(TRANSFORM names REPLACE "${pattern}" "${line}\n")
  list(TRANSFORM names REPLACE "_PTSZ" "_ptsz")
  list(TRANSFORM names REPLACE "_PTDS" "_ptds")
  list(REMOVE_DUPLICATES names)
  list(JOIN names "" lines)
  file(CONFIGURE OUTPUT "${output}" CONTENT "${lines}")
endfunction()

list_toolkit_names(cuda_runtime_api.h "CUDARTAPI +(cuda[A-Za-z0-9_]+)" "EMULATOR_FUNCTION(\\1)" function_names.inc)
list_toolkit_names(driver_types.h "\n +(cudaSuccess|cudaError[A-Za-z0-9]+) += " "EMULATOR_ERROR(\\1)"
                   error_names.inc)
list_toolkit_names(cuda_runtime_api.h "#define +(cuda[A-Za-z0-9_]+) +__CUDART_API(_PTSZ|_PTDS)\\(([A-Za-z0-9_]+)\\)"
                   "EMULATOR_PER_THREAD(\\1, \\3\\2)" per_thread_names.inc)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cuda_emulator SHARED ${sources})
set_source_files_properties(missing.cpp per_thread.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(cuda_emulator PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_include_directories(cuda_emulator SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(cuda_emulator PRIVATE emulator_ops emulator_checks emulator_estimate emulator_trace)
target_compile_options(cuda_emulator PRIVATE -O1)
target_link_options(cuda_emulator PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map"
                                          LINKER:--no-undefined)
