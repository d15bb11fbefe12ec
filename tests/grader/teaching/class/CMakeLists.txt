add_shell_tests(classroom classroom_test.sh "LAB=$<TARGET_FILE:lab>" "CMAKE=${CMAKE_COMMAND}")
