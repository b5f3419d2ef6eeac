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
  pwinfer pwinfer_internals lp_oracle rapidcheck GTest::gmock GTest::gtest_main)
include(GoogleTest)
gtest_discover_tests(pwinfer_tests DISCOVERY_MODE PRE_TEST)

set(PWINFER_PYTHON ${PROJECT_SOURCE_DIR}/build/venv/bin/python CACHE FILEPATH
    "A Python with the packages in tests/requirements.txt")
file(GLOB command_tests CONFIGURE_DEPENDS cli/test_*.py)
foreach(file ${command_tests})
  get_filename_component(name ${file} NAME_WE)
  add_test(NAME cli.${name} COMMAND ${PWINFER_PYTHON} -m pytest -q -p no:cacheprovider ${file})
  set_tests_properties(cli.${name} PROPERTIES ENVIRONMENT PWINFER=$<TARGET_FILE:pwinfer_program>)
endforeach()

add_executable(pwinfer_bench EXCLUDE_FROM_ALL bench/kernels.cpp)
target_link_libraries(pwinfer_bench PRIVATE pwinfer pwinfer_internals benchmark::benchmark_main)

foreach(reader table study)
  add_executable(fuzz_${reader} EXCLUDE_FROM_ALL fuzz/${reader}.cpp)
  target_link_libraries(fuzz_${reader} PRIVATE pwinfer pwinfer_internals -fsanitize=fuzzer)
endforeach()

add_library(pwinfer_solvers MODULE EXCLUDE_FROM_ALL bench/solvers.cpp)
target_link_libraries(pwinfer_solvers PRIVATE pwinfer pwinfer_internals)
