add_shell_tests(mutation mutation_test.sh "LAB=$<TARGET_FILE:lab>")

file(GLOB solutions CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/solutions/*/student_func.cu")
foreach(solution IN LISTS solutions)
  string(REGEX REPLACE ".*/[0-9]+_([^/]+)/student_func.cu" "\\1" name "${solution}")
  add_shell_test(mutation.all_of_${name} "${CMAKE_CURRENT_SOURCE_DIR}/mutation_test.sh" expect_no_survivor ${name}
                 ENVIRONMENT "LAB=$<TARGET_FILE:lab>")
  set_tests_properties(mutation.all_of_${name} PROPERTIES LABELS slow RUN_SERIAL ON)
endforeach()
