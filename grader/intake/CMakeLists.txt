lab_plain_library(lab_file_kinds file_kinds.cpp)
target_link_libraries(lab_file_kinds PUBLIC lab_base)

lab_plain_library(lab_intake archive.cpp choice.cpp definitions.cpp intake.cpp layout.cpp search.cpp wanted.cpp)
target_link_libraries(lab_intake PUBLIC lab_course PRIVATE lab_build lab_file_kinds lab_process)
# This one looks at every character.
set_source_files_properties(definitions.cpp PROPERTIES COMPILE_OPTIONS -O1)

add_subdirectory(unpack)
