add_executable(pictures_test pictures_test.cpp "${PROJECT_SOURCE_DIR}/tools/pictures/dull.cpp")
target_include_directories(pictures_test PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(pictures_test PRIVATE GTest::gtest_main opencv_core opencv_imgcodecs)
target_compile_definitions(pictures_test PRIVATE COMMITTED="${PROJECT_SOURCE_DIR}/reference_images/input"
                                                 REPAINTED="${CMAKE_CURRENT_BINARY_DIR}")
add_test(NAME pictures.show_mistakes COMMAND pictures_test --gtest_filter=InputPictures.*)

add_test(NAME pictures.build_painter COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" --target paint_pictures)
add_test(NAME pictures.repaint COMMAND paint_pictures "${CMAKE_CURRENT_BINARY_DIR}")
add_test(NAME pictures.are_current COMMAND pictures_test --gtest_filter=RepaintedPictures.*)
set_tests_properties(pictures.build_painter PROPERTIES LABELS slow FIXTURES_SETUP painter RUN_SERIAL ON)
set_tests_properties(pictures.repaint PROPERTIES LABELS slow FIXTURES_REQUIRED painter FIXTURES_SETUP repainted)
set_tests_properties(pictures.are_current PROPERTIES LABELS slow FIXTURES_REQUIRED repainted)
