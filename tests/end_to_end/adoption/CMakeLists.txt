set(tools "LAB=$<TARGET_FILE:lab>" "BUILD=${PROJECT_BINARY_DIR}" "NVCC=${CUDAToolkit_NVCC_EXECUTABLE}"
          "CMAKE=${CMAKE_COMMAND}" "CXX=${CMAKE_CXX_COMPILER}")
add_shell_tests(syllabus syllabus_test.sh ${tools})
add_shell_tests(new_exercise new_exercise_test.sh ${tools})
