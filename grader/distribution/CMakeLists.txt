lab_plain_library(lab_distribution autograder_zip.cpp delivery.cpp front.cpp links.cpp material.cpp settings.cpp)
target_link_libraries(lab_distribution PUBLIC lab_course PRIVATE lab_process tomlplusplus::tomlplusplus)
