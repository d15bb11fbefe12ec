add_executable(bench_test measure_test.cpp result_test.cpp rows_test.cpp sweep_test.cpp)
target_link_libraries(bench_test PRIVATE test_support GTest::gtest_main
                                         nlohmann_json::nlohmann_json)
target_compile_options(bench_test PRIVATE -O0)
set_target_properties(bench_test PROPERTIES UNITY_BUILD ON)
gtest_discover_tests(bench_test TEST_PREFIX bench. DISCOVERY_MODE PRE_TEST TEST_FILTER "-Slow*")
gtest_discover_tests(bench_test TEST_PREFIX bench. DISCOVERY_MODE PRE_TEST TEST_FILTER "Slow*" PROPERTIES LABELS slow)

add_shell_tests(bench bench_test.sh "LAB=$<TARGET_FILE:lab>")
