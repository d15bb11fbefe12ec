set(LAB_LIBRARY_DIR "${PROJECT_BINARY_DIR}/lib/lab")

# Every student builds the grader once and then waits for nvcc, not for us: -O1 is enough to loop over pixels.
function(lab_library name)
  if(NOT ARGV1 STREQUAL "OBJECT")
    set(kind STATIC)
  endif()
  add_library(${name} ${kind} ${ARGN})
  target_include_directories(${name} PUBLIC "${PROJECT_SOURCE_DIR}")
  target_compile_options(${name} PRIVATE -O1)
endfunction()

# A folder that only passes things along, and so is not worth optimising.
function(lab_plain_library name)
  lab_library(${name} ${ARGN})
  target_compile_options(${name} PRIVATE -O0)
endfunction()

# A part of the student's process. It has no line numbers, so that a crash is always placed in the student's file.
# Its objects stay apart, because each program links only those that it needs.
function(lab_harness_library name)
  lab_library(${name} ${ARGN})
  target_include_directories(${name} SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  target_compile_options(${name} PRIVATE -g0)
  set_target_properties(${name} PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "${LAB_LIBRARY_DIR}" UNITY_BUILD OFF)
endfunction()

# Each folder depends only on those before it.
foreach(folder base data harness process picture exercise chest filters bones exercises course slurm build run result
               judge estimate grading mutation intake gradebook page report capstone bench classroom distribution autograde
               doctor standalone cli)
  add_subdirectory(${folder})
endforeach()
