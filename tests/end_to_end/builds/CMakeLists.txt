set(tools "LAB=$<TARGET_FILE:lab>" "CMAKE=${CMAKE_COMMAND}" "CXX=${CMAKE_CXX_COMPILER}"
          "CUDA_MAJOR=${CUDAToolkit_VERSION_MAJOR}" "CUDA_HEADERS=${EMULATOR_TOOLKIT_INCLUDE_DIR}"
          "CUDA_LIBRARIES=${CUDAToolkit_LIBRARY_DIR}")
foreach(suite exec answers nvcc libraries driver python)
  add_shell_tests(builds.${suite} ${suite}_test.sh ${tools})
endforeach()

# Never built: it tells the linter the flags.
add_library(linted_project OBJECT EXCLUDE_FROM_ALL project/main.cpp)
target_include_directories(linted_project SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
