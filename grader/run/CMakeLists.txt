lab_plain_library(lab_run execution.cpp ptx.cpp run.cpp)
target_link_libraries(lab_run PUBLIC lab_build lab_data emulator_report)
