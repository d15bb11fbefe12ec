include(GoogleTest)
include(shell/ShellTests.cmake)

# The folders mirror the source. Tests labelled "slow" run only under `./lab test --full`.
file(GLOB_RECURSE suites CONFIGURE_DEPENDS */CMakeLists.txt)
list(FILTER suites EXCLUDE REGEX "/(project|unit)/CMakeLists.txt$")
foreach(suite IN LISTS suites)
  get_filename_component(folder "${suite}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()
