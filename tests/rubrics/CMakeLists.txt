# The lab compiles the course's code itself. Doing that now keeps the wait out of the tests.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/rubrics/*.cpp" "${PROJECT_SOURCE_DIR}/capstone/host/*.cpp"
     "${PROJECT_SOURCE_DIR}/camera_library/host/*.cpp")
add_custom_target(compiled_rubrics ALL COMMAND "${CMAKE_COMMAND}" -E env --unset=LAB_COURSE "$<TARGET_FILE:lab>" compile)
add_dependencies(compiled_rubrics lab_parts)

# course_code(NAME SOURCE...): each folder is compiled as one file, as the lab does it.
function(course_code name)
  add_library(${name} STATIC EXCLUDE_FROM_ALL ${ARGN})
  target_link_libraries(${name} PUBLIC lab_cli)
  target_include_directories(${name} SYSTEM PRIVATE ${OpenCV_INCLUDE_DIRS} ${CUDAToolkit_INCLUDE_DIRS})
  target_compile_options(${name} PRIVATE -O1)
  set_target_properties(${name} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    string(REGEX REPLACE ".*/([^/]+)/([^/]+)/[^/]+$" "\\1_\\2" folder "${source}")
    if(NOT source MATCHES "(call|reference|benchmark|command)\\.cpp$")
      set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "${folder}")
    endif()
  endforeach()
endfunction()

# Never built: it tells the linter the flags.
course_code(linted_course_code ${sources})
file(GLOB problem_sets LIST_DIRECTORIES ON "${PROJECT_SOURCE_DIR}/problem_sets/[0-9]*")
target_include_directories(linted_course_code PRIVATE ${problem_sets})

list(FILTER sources INCLUDE REGEX "/rubrics/shared/|/capstone/host/|/(07_julia/orbit|09_camera/stream|19_fft2d/transform|23_clavicle_removal/removal)")
list(FILTER sources EXCLUDE REGEX "(call|benchmark|command)\\.cpp$")
course_code(tested_course_code ${sources})
