add_shell_tests(tuned tuned_test.sh "LAB=$<TARGET_FILE:lab>" "NVCC=${CUDAToolkit_NVCC_EXECUTABLE}")
add_shell_tests(tuned_filters filters_test.sh "LAB=$<TARGET_FILE:lab>")
