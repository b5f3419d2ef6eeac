set(build_info ${CMAKE_CURRENT_BINARY_DIR}/build_info.hpp)
add_custom_target(build_info BYPRODUCTS ${build_info}
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${build_info} -DSOURCE_DIR=${PROJECT_SOURCE_DIR}
          -DVERSION=${PROJECT_VERSION}
          -DCOMPILER=${CMAKE_CXX_COMPILER_ID}-${CMAKE_CXX_COMPILER_VERSION}
          -P ${PROJECT_SOURCE_DIR}/cmake/build_info.cmake)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS
     core/*.cpp transport/*.cpp projection/*.cpp distance/*.cpp inference/*.cpp study/*.cpp io/*.cpp)
add_library(pwinfer STATIC ${library_sources})
add_dependencies(pwinfer build_info)
target_compile_features(pwinfer PUBLIC cxx_std_20)
target_compile_definitions(pwinfer PUBLIC EIGEN_DONT_PARALLELIZE)
target_include_directories(pwinfer PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(pwinfer PUBLIC Eigen3::Eigen)

# What code that includes the library's own headers needs.
add_library(pwinfer_internals INTERFACE)
target_include_directories(pwinfer_internals INTERFACE . ${CMAKE_CURRENT_BINARY_DIR})
# These targets add build time and no speed, or have vectors of no fixed size.
target_compile_definitions(pwinfer_internals INTERFACE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
target_link_libraries(pwinfer_internals INTERFACE
  Boost::headers fmt::fmt hwy::hwy hwy::hwy_contrib OpenMP::OpenMP_CXX)
target_link_libraries(pwinfer PRIVATE
  pwinfer_internals HDF5::HDF5 tomlplusplus::tomlplusplus)

file(GLOB program_sources CONFIGURE_DEPENDS cli/*.cpp parallel/*.cpp)
add_executable(pwinfer_program ${program_sources})
set_target_properties(pwinfer_program PROPERTIES OUTPUT_NAME pwinfer)
target_compile_definitions(pwinfer_program PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
target_link_libraries(pwinfer_program PRIVATE
  pwinfer pwinfer_internals CLI11::CLI11 nlohmann_json::nlohmann_json MPI::MPI_C Threads::Threads)
