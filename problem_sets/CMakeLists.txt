# The exercises' own targets. An answer that is broken, or has been deleted, must break nothing else.
file(GLOB answers CONFIGURE_DEPENDS */student_func.cu)
foreach(answer IN LISTS answers)
  cmake_path(GET answer PARENT_PATH folder)
  if(EXISTS "${folder}/CMakeLists.txt")
    add_subdirectory("${folder}" EXCLUDE_FROM_ALL)
  endif()
endforeach()
