set(patterns "")
foreach(name *.cpp *.h CMakeLists.txt)
  list(APPEND patterns "${PROJECT_SOURCE_DIR}/emulator/${name}" "${PROJECT_SOURCE_DIR}/grader/${name}")
endforeach()
file(GLOB_RECURSE graded_by CONFIGURE_DEPENDS ${patterns})
add_custom_command(OUTPUT digests.cpp
                   COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" -DOUTPUT=digests.cpp
                           -P "${CMAKE_CURRENT_SOURCE_DIR}/digests.cmake"
                   DEPENDS digests.cmake ${graded_by} VERBATIM)

lab_plain_library(lab_classroom cautions.cpp collect.cpp copies.cpp hand_back.cpp history.cpp marker.cpp marks.cpp
                  overrides.cpp pages.cpp prepare.cpp replay.cpp run.cpp run_folder.cpp setup.cpp sha256.cpp
                  similarity.cpp store.cpp summary.cpp tables.cpp work.cpp "${CMAKE_CURRENT_BINARY_DIR}/digests.cpp")
target_link_libraries(lab_classroom PUBLIC lab_gradebook lab_grading lab_intake lab_page PRIVATE lab_bench nlohmann_json::nlohmann_json)
set_source_files_properties(sha256.cpp PROPERTIES COMPILE_OPTIONS -O1)
