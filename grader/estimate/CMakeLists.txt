lab_plain_library(lab_estimate advice.cpp baselines.cpp gpu_file.cpp resources.cpp)
target_link_libraries(lab_estimate PUBLIC lab_course lab_result lab_run PRIVATE tomlplusplus::tomlplusplus)
