add_shell_tests(report report_test.sh "LAB=$<TARGET_FILE:lab>")
add_shell_tests(trace trace_test.sh "LAB=$<TARGET_FILE:lab>")

add_executable(report_tests parts_test.cpp)
target_link_libraries(report_tests PRIVATE test_support GTest::gtest_main)
target_compile_options(report_tests PRIVATE -O0)
gtest_discover_tests(report_tests TEST_PREFIX report. TEST_FILTER "-Slow*")
gtest_discover_tests(report_tests TEST_PREFIX report. TEST_FILTER "Slow*" PROPERTIES LABELS slow)
