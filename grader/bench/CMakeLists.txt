# timer/ runs in the process that uses the GPU; the rest is a part of the grader. Each library is compiled as one file,
# because its parts share their slow headers, and every student waits for the first build.
lab_harness_library(lab_timer timer/hooks.cpp timer/main.cpp timer/plan.cpp timer/rig.cpp timer/sampler.cpp)
lab_harness_library(lab_copy_call timer/copy_call.cpp)

lab_plain_library(lab_bench constant.cpp contenders.cpp copies.cpp estimates.cpp json.cpp measure.cpp result.cpp roofline.cpp speed_mark.cpp
                  svg.cpp sweep.cpp sweep_chart.cpp table.cpp timer/plan.cpp timing.cpp yardstick.cpp)
target_include_directories(lab_bench SYSTEM PRIVATE ${OpenCV_INCLUDE_DIRS})
target_link_libraries(lab_bench PUBLIC lab_capstone lab_grading PRIVATE lab_page nlohmann_json::nlohmann_json opencv_core)
add_dependencies(lab_bench lab_timer lab_copy_call)
set_target_properties(lab_timer lab_bench PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
