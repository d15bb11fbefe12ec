# timer/ runs in the process that uses the GPU; the rest is a part of the grader.
lab_harness_library(lab_timer timer/sampler.cpp timer/time_answer.cpp)

add_executable(time_copy timer/time_copy.cpp)
target_link_libraries(time_copy PRIVATE lab_timer CUDA::cudart_static)
set_target_properties(time_copy PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${LAB_LIBRARY_DIR}")

lab_library(lab_bench measure.cpp result.cpp)
target_link_libraries(lab_bench PUBLIC lab_grading PRIVATE nlohmann_json::nlohmann_json)
target_compile_options(lab_bench PRIVATE -O0)
add_dependencies(lab_bench lab_timer time_copy)
