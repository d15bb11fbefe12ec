add_executable(estimate_test accuracy_test.cpp causes_test.cpp marks_test.cpp)
target_link_libraries(estimate_test PRIVATE test_support GTest::gtest_main)
target_compile_options(estimate_test PRIVATE -O0)
set_target_properties(estimate_test PROPERTIES UNITY_BUILD ON)
gtest_discover_tests(estimate_test TEST_PREFIX estimate. DISCOVERY_MODE PRE_TEST TEST_FILTER "-Slow*")
gtest_discover_tests(estimate_test TEST_PREFIX estimate. DISCOVERY_MODE PRE_TEST TEST_FILTER "Slow*" PROPERTIES LABELS slow)

add_shell_tests(estimate commands_test.sh "LAB=$<TARGET_FILE:lab>" "NVCC=${CUDAToolkit_NVCC_EXECUTABLE}"
                "CXX=${CMAKE_CXX_COMPILER}")
