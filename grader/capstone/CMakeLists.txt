lab_harness_library(lab_capstone_call call.cpp)

lab_library(lab_capstone outputs.cpp page.cpp pipeline.cpp)
target_link_libraries(lab_capstone PUBLIC lab_grading PRIVATE lab_page)
add_dependencies(lab_capstone lab_capstone_call)
