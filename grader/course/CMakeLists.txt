lab_plain_library(lab_course course.cpp course_file.cpp given_files.cpp hints.cpp progress.cpp saves.cpp
                  slurm_settings.cpp toml_file.cpp)
target_link_libraries(lab_course PUBLIC lab_exercise PRIVATE lab_process nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
