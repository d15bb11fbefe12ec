# Linked into the student's process too, so it depends on nothing.
lab_harness_library(lab_data array.cpp job.cpp workload.cpp)
