cmake_minimum_required(VERSION 3.22)
project(CudaImageLab VERSION 0.1.0 LANGUAGES CXX)

include(cmake/Settings.cmake)

find_package(CUDAToolkit 12 REQUIRED)
find_package(CLI11 2 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenCV 4 REQUIRED COMPONENTS core imgproc imgcodecs)
find_package(Threads REQUIRED)
find_package(tomlplusplus 3 REQUIRED)

add_subdirectory(emulator)
add_subdirectory(grader)
include(cmake/Install.cmake)

option(LAB_EXERCISE_TARGETS "Add a target for each exercise, outside all" ON)
if(LAB_EXERCISE_TARGETS)
  add_subdirectory(problem_sets)
endif()

# A handout has neither of these.
if(EXISTS "${PROJECT_SOURCE_DIR}/tools/pictures")
  add_subdirectory(tools/pictures)
endif()
include(CTest)
if(BUILD_TESTING AND EXISTS "${PROJECT_SOURCE_DIR}/tests/CMakeLists.txt")
  find_package(GTest REQUIRED)
  add_subdirectory(tests)
endif()
