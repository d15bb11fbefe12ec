include(../shell/ShellTests.cmake)

add_executable(bench_test measure_test.cpp result_test.cpp)
target_link_libraries(bench_test PRIVATE lab_bench lab_exercises GTest::gtest_main nlohmann_json::nlohmann_json)
target_compile_options(bench_test PRIVATE -O0)
gtest_discover_tests(bench_test TEST_PREFIX bench. DISCOVERY_MODE PRE_TEST)

add_shell_tests(bench bench_test.sh "LAB=$<TARGET_FILE:lab>")
