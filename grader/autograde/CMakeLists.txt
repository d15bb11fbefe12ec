lab_plain_library(lab_autograde autograde.cpp worker.cpp)
target_link_libraries(lab_autograde PUBLIC lab_grading PRIVATE lab_intake)
