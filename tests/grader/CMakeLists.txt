add_library(test_support STATIC support.cpp)
target_link_libraries(test_support PUBLIC lab_teaching GTest::gtest)
target_compile_options(test_support PRIVATE -O0)

# One program for the tests of the layers that have no suite of their own, and for those of the course's code.
file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp course/*.cpp exercise/*.cpp pipeline/*.cpp support/*.cpp teaching/*.cpp
     ../capstone/*.cpp ../rubrics/*.cpp)
add_executable(grader_tests ${sources})
target_include_directories(grader_tests SYSTEM PRIVATE ${OpenCV_INCLUDE_DIRS})
target_link_libraries(grader_tests PRIVATE tested_course_code test_support GTest::gtest_main)
target_compile_definitions(grader_tests PRIVATE LAB_PROGRAM="$<TARGET_FILE:lab>")
target_compile_options(grader_tests PRIVATE -O0)
add_dependencies(grader_tests lab_parts)

# The answers are data: list the tests again when they change.
file(GLOB answers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/rubrics/*/test_answers.toml")
set_property(TARGET grader_tests APPEND PROPERTY LINK_DEPENDS ${answers})
gtest_discover_tests(grader_tests TEST_PREFIX grader. NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60 TEST_FILTER "-Slow*")
gtest_discover_tests(grader_tests TEST_PREFIX grader. NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60 TEST_FILTER "Slow*"
                     PROPERTIES LABELS slow)

add_shell_tests(layers layers_test.sh)
