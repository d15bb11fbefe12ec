file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(grader_tests ${sources})
target_include_directories(grader_tests SYSTEM PRIVATE ${OpenCV_INCLUDE_DIRS})
target_link_libraries(grader_tests PRIVATE lab_autograde lab_capstone lab_classroom lab_benchmarks lab_exercises lab_grading GTest::gtest_main nlohmann_json::nlohmann_json
                                           tomlplusplus::tomlplusplus)
target_compile_definitions(grader_tests PRIVATE LAB_PROGRAM="$<TARGET_FILE:lab>")
target_compile_options(grader_tests PRIVATE -O0)
add_dependencies(grader_tests lab)

# The answers are data: list the tests again when they change.
file(GLOB answers CONFIGURE_DEPENDS answers/*.toml)
set_property(TARGET grader_tests APPEND PROPERTY LINK_DEPENDS ${answers})

gtest_discover_tests(grader_tests TEST_PREFIX grader. NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60 TEST_FILTER "-Slow*")
gtest_discover_tests(grader_tests TEST_PREFIX grader. NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60 TEST_FILTER "Slow*"
                     PROPERTIES LABELS slow)
