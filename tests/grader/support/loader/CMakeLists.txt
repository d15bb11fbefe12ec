# A program of its own, because it links the encoders. OpenCV then reads its limits before the loader can set them, so
# those are tested with the grader.
add_executable(loader_tests formats_test.cpp)
target_include_directories(loader_tests SYSTEM PRIVATE ${OpenCV_INCLUDE_DIRS})
target_link_libraries(loader_tests PRIVATE lab_support opencv_core opencv_imgcodecs GTest::gtest_main)
target_compile_options(loader_tests PRIVATE -O0)
if(TARGET lab_gdcm)
  target_sources(loader_tests PRIVATE dicom_test.cpp)
  target_link_libraries(loader_tests PRIVATE lab_gdcm)
endif()
add_test(NAME loader.files COMMAND loader_tests)
