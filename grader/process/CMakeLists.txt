lab_library(lab_process process.cpp spawn.cpp)
target_link_libraries(lab_process PUBLIC lab_base)
