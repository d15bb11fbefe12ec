add_executable(lab bench_command.cpp camera_library_command.cpp clavicle_command.cpp common.cpp course_commands.cpp exec_command.cpp grade_command.cpp main.cpp
                   profile_command.cpp run_command.cpp)
target_link_libraries(lab PRIVATE lab_bench lab_capstone lab_exercises lab_grading CLI11::CLI11)
target_sources(lab PRIVATE autograde_command.cpp distribution_commands.cpp)
target_link_libraries(lab PRIVATE lab_autograde lab_distribution)
target_sources(lab PRIVATE slurm_command.cpp)
target_link_libraries(lab PRIVATE lab_slurm)
target_compile_options(lab PRIVATE -O0)
set_target_properties(lab PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
