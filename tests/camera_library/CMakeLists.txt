# The lab compiles trt.cpp when it builds the library. This holds it to our warnings, and tells the linter its flags.
add_library(camera_library_source OBJECT "${PROJECT_SOURCE_DIR}/camera_library/trt.cpp")
target_include_directories(camera_library_source PRIVATE "${PROJECT_SOURCE_DIR}/problem_sets/09_camera")
target_include_directories(camera_library_source SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
set_target_properties(camera_library_source PROPERTIES CXX_STANDARD 17)

# The library under test is the one that the command builds.
set(folder "${CMAKE_CURRENT_BINARY_DIR}/built")
set(solution "${PROJECT_SOURCE_DIR}/solutions/09_camera/student_func.cu")
set(course "${CMAKE_CURRENT_BINARY_DIR}/course")
file(CONFIGURE OUTPUT "${course}/course.toml" CONTENT "format = 1\n[[exercise]]\nname = \"camera\"\ncorrectness = 1\n")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/problem_sets" "${course}/problem_sets" SYMBOLIC)
add_custom_command(OUTPUT "${folder}/libtrt.so" VERBATIM
                   COMMAND "${CMAKE_COMMAND}" -E env "LAB_COURSE=${course}" "$<TARGET_FILE:lab>" camera-library
                           --source "${solution}" --backend emulator -o "${folder}"
                   DEPENDS lab camera_library_source $<TARGET_OBJECTS:camera_library_source> "${solution}")
add_custom_target(camera_library_built DEPENDS "${folder}/libtrt.so")

# It exports its own CUDA calls, so that they stand between the library and the emulator.
add_executable(camera_library_test library_test.cpp watched_cuda.cpp)
add_dependencies(camera_library_test camera_library_built)
target_include_directories(camera_library_test PRIVATE "${PROJECT_SOURCE_DIR}")
target_include_directories(camera_library_test SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(camera_library_test PRIVATE "${folder}/libtrt.so" on_the_emulator GTest::gtest_main ${CMAKE_DL_LIBS})
target_compile_options(camera_library_test PRIVATE -O0)
set_target_properties(camera_library_test PROPERTIES ENABLE_EXPORTS ON)
add_test(NAME camera_library.calls COMMAND camera_library_test)
# The emulator prints its findings, a leak at exit among them.
set_tests_properties(camera_library.calls PROPERTIES FAIL_REGULAR_EXPRESSION ": error: |: warning: leak")

add_shell_tests(camera_library library_test.sh "LAB=$<TARGET_FILE:lab>" "LAB_COURSE=${course}" "BUILT=${folder}"
                "CXX=${CMAKE_CXX_COMPILER}" "NM=${CMAKE_NM}")
