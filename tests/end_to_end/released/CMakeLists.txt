add_shell_tests(released released_test.sh "LAB=$<TARGET_FILE:lab>")
