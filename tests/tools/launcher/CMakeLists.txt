add_shell_tests(launcher launcher_test.sh)
add_shell_tests(launcher.doctor doctor_test.sh)
add_shell_tests(setup setup_test.sh)
