find_package(GTest REQUIRED CONFIG)
find_package(rapidcheck REQUIRED CONFIG)
find_package(benchmark REQUIRED CONFIG)
find_path(LEMON_INCLUDE_DIR lemon/network_simplex.h REQUIRED)
find_library(LEMON_LIBRARY lemon REQUIRED)

# LEMON's headers do not compile as C++20.
add_library(lp_oracle STATIC support/lp_oracle.cpp)
set_target_properties(lp_oracle PROPERTIES CXX_STANDARD 17)
target_include_directories(lp_oracle SYSTEM PRIVATE ${LEMON_INCLUDE_DIR})
target_link_libraries(lp_oracle PRIVATE ${LEMON_LIBRARY})

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(pwinfer_tests ${test_sources} support/property.cpp)
target_include_directories(pwinfer_tests PRIVATE .)
target_link_libraries(pwinfer_tests PRIVATE
  pwinfer_internals lp_oracle rapidcheck GTest::gmock GTest::gtest_main)
include(GoogleTest)
gtest_discover_tests(pwinfer_tests DISCOVERY_MODE PRE_TEST)

# Python needs the packages in requirements.txt. It cannot load a sanitised module.
find_package(Python REQUIRED COMPONENTS Interpreter)
file(GLOB python_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.py)
if(NOT PWINFER_PYTHON_MODULE)
  list(FILTER python_tests EXCLUDE REGEX ^python/)
endif()
set(environment PWINFER=$<TARGET_FILE:pwinfer_program> PWINFER_SANITIZE=${PWINFER_SANITIZE}
    PYTHONPATH=${PROJECT_BINARY_DIR}/python)
foreach(file ${python_tests})
  add_test(NAME ${file} COMMAND ${Python_EXECUTABLE} -m pytest -q -p no:cacheprovider ${file}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${file} PROPERTIES TIMEOUT 900 ENVIRONMENT
    "${environment}")
endforeach()

add_executable(pwinfer_bench EXCLUDE_FROM_ALL bench/kernels.cpp)
target_link_libraries(pwinfer_bench PRIVATE pwinfer_internals benchmark::benchmark_main)

foreach(reader table study)
  add_executable(fuzz_${reader} EXCLUDE_FROM_ALL fuzz/${reader}.cpp)
  target_link_libraries(fuzz_${reader} PRIVATE pwinfer_internals -fsanitize=fuzzer)
endforeach()

add_library(pwinfer_solvers MODULE EXCLUDE_FROM_ALL bench/solvers.cpp)
target_link_libraries(pwinfer_solvers PRIVATE pwinfer_internals)
