lab_plain_library(lab_doctor cuda_checks.cpp machine_checks.cpp)
target_link_libraries(lab_doctor PUBLIC lab_grading lab_slurm)
