add_shell_tests(shell checks_test.sh)
