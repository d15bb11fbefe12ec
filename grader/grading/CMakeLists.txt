lab_plain_library(lab_grading answer.cpp estimator.cpp exhibit.cpp grade.cpp headers.cpp once.cpp pictures.cpp trials.cpp)
target_link_libraries(lab_grading PUBLIC lab_course lab_estimate lab_judge)
