lab_plain_library(lab_gradebook csv.cpp export.cpp gradebook.cpp sheet.cpp)
target_link_libraries(lab_gradebook PUBLIC lab_base)
