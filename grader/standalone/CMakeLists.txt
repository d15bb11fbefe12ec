# The main function of each exercise's own target (cmake/ExerciseTarget.cmake).
lab_plain_library(lab_standalone EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(lab_standalone PUBLIC lab_grading lab_serve)
