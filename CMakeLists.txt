cmake_minimum_required(VERSION 3.22)
project(pwinfer VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Inference with projection-based Wasserstein distances")

option(PWINFER_TESTS "Build the tests and benchmarks" OFF)
option(PWINFER_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(PWINFER_FUZZ "Build the fuzzers, with Clang" OFF)
option(PWINFER_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(cmake/compiler.cmake)
include(cmake/dependencies.cmake)
add_subdirectory(src)

if(PWINFER_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
