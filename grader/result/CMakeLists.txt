lab_plain_library(lab_result feedback.cpp json.cpp junit.cpp preview.cpp profile_text.cpp speed.cpp style.cpp text.cpp)
target_link_libraries(lab_result PUBLIC lab_picture emulator_report PRIVATE nlohmann_json::nlohmann_json)
