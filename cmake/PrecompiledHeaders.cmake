# Most of our files take longer to read the standard library than to compile, so it is read once for each kind of target.
# The launcher turns this on. It is off otherwise, because clang's tools and compiler caches stumble over GCC's result.
option(LAB_PRECOMPILED_HEADERS "Precompile the standard library's headers" OFF)
if(NOT LAB_PRECOMPILED_HEADERS OR NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  return()
endif()

# A precompiled header serves only code with the same optimisation level and macros, so `kind` has a target of its own.
function(lab_share_headers target kind level libraries headers)
  set(owner lab_headers_${kind})
  if(NOT TARGET ${owner})
    file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/${owner}.cpp" CONTENT "")
    add_library(${owner} OBJECT EXCLUDE_FROM_ALL "${PROJECT_BINARY_DIR}/${owner}.cpp")
    target_link_libraries(${owner} PRIVATE ${libraries})
    target_compile_options(${owner} PRIVATE ${level})
    target_precompile_headers(${owner} PRIVATE <algorithm> <array> <cmath> <filesystem> <fstream> <functional> <map>
                              <memory> <optional> <set> <sstream> <string> <vector> <fmt/format.h> ${headers})
  endif()
  target_link_libraries(${target} PRIVATE ${libraries})
  target_precompile_headers(${target} REUSE_FROM ${owner})
  # -fPIC for programs too, where CMake would give -fPIE. A header that still does not fit is merely read again.
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  target_compile_options(${target} PRIVATE -fPIC -Wno-error=invalid-pch)
endfunction()

# The parts of a student's process (-g0) are left alone, since they do without fmt.
function(lab_precompile_under folder)
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(options ${target} COMPILE_OPTIONS)
    get_target_property(libraries ${target} LINK_LIBRARIES)
    if("-g0" IN_LIST options)
      continue()
    elseif("-O0" IN_LIST options AND libraries MATCHES "GTest::")
      lab_share_headers(${target} tests -O0 "fmt::fmt;GTest::gtest" "<gtest/gtest.h>")
    elseif("-O0" IN_LIST options)
      lab_share_headers(${target} plain -O0 fmt::fmt "")
    elseif("-O1" IN_LIST options AND folder MATCHES "/grader/[a-z]+$")
      lab_share_headers(${target} optimised -O1 fmt::fmt "")
    endif()
  endforeach()
  get_directory_property(folders DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(inner IN LISTS folders)
    lab_precompile_under("${inner}")
  endforeach()
endfunction()

lab_precompile_under("${PROJECT_SOURCE_DIR}")
