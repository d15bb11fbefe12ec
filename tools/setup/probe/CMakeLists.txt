# Prints "found NAME VERSION" for each of PACKAGES that the real build would find.
cmake_minimum_required(VERSION 3.22)
project(Probe LANGUAGES CXX)

foreach(package IN LISTS PACKAGES)
  if(package STREQUAL "LibArchive") # It has no package file of its own.
    find_package(${package} MODULE QUIET)
  else()
    find_package(${package} CONFIG QUIET)
  endif()
  if(${package}_FOUND)
    message(STATUS "found ${package} ${${package}_VERSION}")
  endif()
endforeach()
