lab_plain_library(lab_slurm array.cpp follow.cpp job.cpp node.cpp options.cpp queue.cpp rounds.cpp sharing.cpp)
target_link_libraries(lab_slurm PUBLIC lab_course lab_process)
