lab_harness_library(lab_harness main.cpp)
