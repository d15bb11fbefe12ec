# The page's style and script become strings in the program, so that an installed lab has no files to find.
set(styles report.css)
set(scripts values.js maps.js readout.js viewer.js)
foreach(kind styles scripts)
  set(${kind}_text "")
  foreach(name IN LISTS ${kind})
    file(READ "assets/${name}" text)
    string(APPEND ${kind}_text "${text}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "assets/${name}")
  endforeach()
endforeach()
string(SHA256 scripts_digest "${scripts_text}")
configure_file(assets.cpp.in assets.cpp @ONLY)

lab_library(lab_report base64.cpp drawing.cpp exercise_part.cpp packing.cpp report_page.cpp speed_part.cpp store.cpp values.cpp viewer.cpp
            "${CMAKE_CURRENT_BINARY_DIR}/assets.cpp")
target_link_libraries(lab_report PUBLIC lab_grading lab_page)
