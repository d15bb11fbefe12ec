lab_library(lab_doctor cuda_checks.cpp machine_checks.cpp)
target_link_libraries(lab_doctor PUBLIC lab_grading lab_slurm)
target_compile_options(lab_doctor PRIVATE -O0)
