lab_plain_library(lab_process process.cpp sandbox.cpp spawn.cpp toolchain.cpp zip.cpp)
set_property(SOURCE zip.cpp PROPERTY COMPILE_DEFINITIONS LAB_CMAKE="${CMAKE_COMMAND}")
target_link_libraries(lab_process PUBLIC lab_base PRIVATE ${CMAKE_DL_LIBS})

add_executable(warden warden/census.cpp warden/filter.cpp warden/main.cpp)
target_link_libraries(warden PRIVATE lab_process)
target_compile_options(warden PRIVATE -O0)
set_target_properties(warden PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${LAB_LIBRARY_DIR}")
