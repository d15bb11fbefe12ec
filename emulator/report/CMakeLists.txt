add_library(emulator_report STATIC phrases.cpp report.cpp resources.cpp trace.cpp writers.cpp)
target_include_directories(emulator_report PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(emulator_report PRIVATE nlohmann_json::nlohmann_json)
target_compile_options(emulator_report PRIVATE -O1)
