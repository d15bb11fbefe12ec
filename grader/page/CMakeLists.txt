lab_plain_library(lab_page class_page.cpp feedback_page.cpp html.cpp listing.cpp parts.cpp result_html.cpp stylesheet.cpp)
target_link_libraries(lab_page PUBLIC lab_base lab_result)
