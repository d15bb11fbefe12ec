# In each exercise's folder, call.cpp and timed_call.cpp go into the student's process, and every other .cpp into the
# grader.
file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
list(FILTER sources EXCLUDE REGEX "/(call|timed_call|benchmark)\\.cpp$")

# An object library, because nothing refers to an exercise: a linker would leave it out of an archive.
lab_library(lab_exercises OBJECT ${sources})
target_include_directories(lab_exercises SYSTEM PRIVATE ${OpenCV_INCLUDE_DIRS})
target_link_libraries(lab_exercises PUBLIC lab_bones lab_chest lab_exercise lab_filters lab_picture PRIVATE opencv_core)

# Where files are joined, each exercise's stay apart from the others', so that its author is free to choose names.
set_target_properties(lab_exercises PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS sources)
  string(REGEX REPLACE ".*/([^/]+)/[^/]+$" "\\1" folder "${source}")
  set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "${folder}")
endforeach()

# As one file, because each benchmark needs OpenCV's slow headers; and fully optimised, because the CPU is timed too.
file(GLOB benchmarks CONFIGURE_DEPENDS */benchmark.cpp)
if(benchmarks)
  lab_library(lab_benchmarks OBJECT ${benchmarks})
  target_include_directories(lab_benchmarks SYSTEM PRIVATE ${OpenCV_INCLUDE_DIRS})
  target_compile_options(lab_benchmarks PRIVATE -O2 -ftree-vectorize)
  target_link_libraries(lab_benchmarks PRIVATE opencv_core opencv_imgproc)
  set_target_properties(lab_benchmarks PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
else()
  add_library(lab_benchmarks INTERFACE)
endif()

# Through a custom target, because Ninja drops an object library's dependencies on other libraries.
add_custom_target(lab_calls)
add_dependencies(lab_exercises lab_calls)
file(GLOB calls CONFIGURE_DEPENDS */call.cpp */timed_call.cpp)
foreach(call IN LISTS calls)
  get_filename_component(folder "${call}" DIRECTORY)
  get_filename_component(folder "${folder}" NAME)
  get_filename_component(kind "${call}" NAME_WE)
  lab_harness_library(lab_${kind}_${folder} "${call}")
  add_dependencies(lab_calls lab_${kind}_${folder})
endforeach()
