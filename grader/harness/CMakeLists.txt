# Apart from main, so that the benchmark and the exercises' own targets can bring theirs.
lab_harness_library(lab_serve hand_over.cpp serve.cpp)
lab_harness_library(lab_harness main.cpp)
add_dependencies(lab_harness lab_serve)
