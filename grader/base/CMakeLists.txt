list(GET OpenCV_INCLUDE_DIRS 0 opencv_headers)

# Two steps, because the paths of other targets are known only when the build files are generated.
configure_file(installation.cpp.in installation.cpp.in @ONLY)
file(GENERATE OUTPUT installation.cpp INPUT "${CMAKE_CURRENT_BINARY_DIR}/installation.cpp.in")

lab_library(lab_base encoding.cpp files.cpp progress_bar.cpp suggestion.cpp text.cpp "${CMAKE_CURRENT_BINARY_DIR}/installation.cpp")
target_link_libraries(lab_base PUBLIC fmt::fmt)
