# cmake -DROOT=DIR -DOUTPUT=FILE -P digests.cmake writes the table that digests.h describes.
cmake_minimum_required(VERSION 3.22)

# Adds to the list `name` every folder that its folders include from, and so on. The emulator counts as one folder.
function(add_included_folders name)
  set(folders ${${name}})
  set(waiting ${folders})
  while(waiting)
    list(POP_FRONT waiting folder)
    sources_of(files ${folder})
    foreach(file IN LISTS files)
      file(STRINGS "${ROOT}/${file}" lines REGEX "^#include \"grader/")
      foreach(line IN LISTS lines)
        string(REGEX REPLACE "^#include \"(grader/(exercises/)?[^/]+)/.*" "\\1" included "${line}")
        if(NOT included IN_LIST folders AND NOT included IN_LIST common AND NOT included STREQUAL "grader/exercises")
          list(APPEND folders ${included})
          list(APPEND waiting ${included})
        endif()
      endforeach()
    endforeach()
  endwhile()
  list(SORT folders)
  set(${name} ${folders} PARENT_SCOPE)
endfunction()

function(sources_of name folder)
  file(GLOB_RECURSE files RELATIVE "${ROOT}" "${ROOT}/${folder}/*.cpp" "${ROOT}/${folder}/*.h"
       "${ROOT}/${folder}/CMakeLists.txt")
  set(${name} ${files} PARENT_SCOPE)
endfunction()

function(listing_of name)
  set(lines "")
  foreach(file IN LISTS ARGN)
    file(SHA256 "${ROOT}/${file}" hash)
    string(APPEND lines "${hash} ${file}\n")
  endforeach()
  set(${name} "${lines}" PARENT_SCOPE)
endfunction()

function(digest_of name start)
  set(listing "${start}")
  foreach(folder IN LISTS ARGN)
    sources_of(files ${folder})
    listing_of(lines ${files})
    string(APPEND listing "${lines}")
  endforeach()
  string(SHA256 digest "${listing}")
  set(${name} ${digest} PARENT_SCOPE)
endfunction()

function(pictures_named_in name folder)
  sources_of(files ${folder})
  set(pictures "")
  foreach(file IN LISTS files)
    file(READ "${ROOT}/${file}" text)
    string(REGEX MATCHALL "[A-Za-z0-9_-]+\\.png" named "${text}")
    list(APPEND pictures ${named})
  endforeach()
  list(TRANSFORM pictures REPLACE ".+" "\"\\0\"")
  list(JOIN pictures ", " pictures)
  set(${name} "${pictures}" PARENT_SCOPE)
endfunction()

set(shared emulator grader/grading grader/harness)
add_included_folders(shared)
set(common ${shared})
digest_of(common_digest "" ${common})

set(rows "")
file(GLOB starters RELATIVE "${ROOT}" "${ROOT}/grader/exercises/*/starter.cu")
foreach(starter IN LISTS starters)
  get_filename_component(own "${starter}" DIRECTORY)
  get_filename_component(exercise "${own}" NAME)
  pictures_named_in(pictures ${own})
  add_included_folders(own)
  digest_of(digest ${common_digest} ${own})
  string(APPEND rows "      {\"${exercise}\", {\"${digest}\", {${pictures}}}},\n")
endforeach()

file(GLOB_RECURSE timing RELATIVE "${ROOT}" "${ROOT}/grader/bench/*" "${ROOT}/grader/exercises/benchmark.cpp")
file(GLOB headers RELATIVE "${ROOT}" "${ROOT}/grader/exercises/*.h")
list(FILTER timing INCLUDE REGEX "\\.(cpp|h)$")
listing_of(listing ${timing} ${headers})
string(SHA256 timer_digest "${listing}")

file(WRITE "${OUTPUT}" "#include \"grader/classroom/digests.h\"

const std::map<std::string, lab::GraderDigest>& lab::grader_digests() {
  static const std::map<std::string, GraderDigest> kDigests = {
${rows}  };
  return kDigests;
}

std::string lab::timer_digest() { return \"${timer_digest}\"; }
")
