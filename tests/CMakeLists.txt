include(GoogleTest)

# Each folder with a CMakeLists.txt is a suite. Tests labelled "slow" run only under `./lab test --full`.
file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  get_filename_component(folder "${suite}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()
