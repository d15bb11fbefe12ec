# libseccomp has no CMake package of its own.
find_path(Seccomp_INCLUDE_DIR seccomp.h PATH_SUFFIXES libseccomp)
find_library(Seccomp_LIBRARY seccomp)
include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Seccomp REQUIRED_VARS Seccomp_LIBRARY Seccomp_INCLUDE_DIR)
