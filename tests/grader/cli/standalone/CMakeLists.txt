include("${PROJECT_SOURCE_DIR}/cmake/ExerciseTarget.cmake")

add_exercise_program(standalone_right 04_greyscale "${PROJECT_SOURCE_DIR}/solutions/04_greyscale/student_func.cu")
add_exercise_program(standalone_starter 02_cube "${PROJECT_SOURCE_DIR}/rubrics/02_cube/starter.cu")

add_shell_tests(standalone standalone_test.sh "LAB=$<TARGET_FILE:lab>" "RIGHT=$<TARGET_FILE:standalone_right>"
                "STARTER=$<TARGET_FILE:standalone_starter>" "CMAKE=${CMAKE_COMMAND}" "CXX=${CMAKE_CXX_COMPILER}")
