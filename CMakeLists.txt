cmake_minimum_required(VERSION 3.22)
project(CudaImageLab VERSION 0.1.0 LANGUAGES CXX)

include(cmake/Settings.cmake)

find_package(CUDAToolkit 12 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

add_subdirectory(emulator)
add_subdirectory(tools/pictures)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
