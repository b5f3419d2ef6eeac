set(build_info ${CMAKE_CURRENT_BINARY_DIR}/build_info.hpp)
add_custom_target(build_info BYPRODUCTS ${build_info}
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${build_info} -DSOURCE_DIR=${PROJECT_SOURCE_DIR}
          -DVERSION=${PROJECT_VERSION}
          -DCOMPILER=${CMAKE_CXX_COMPILER_ID}-${CMAKE_CXX_COMPILER_VERSION}
          -P ${PROJECT_SOURCE_DIR}/cmake/build_info.cmake)

# What every user of the public headers needs. Eigen's allocations cross the interface, so their
# alignment must not follow the caller's compiler flags.
add_library(pwinfer_api INTERFACE)
target_compile_features(pwinfer_api INTERFACE cxx_std_20)
target_compile_definitions(pwinfer_api INTERFACE
  EIGEN_DONT_PARALLELIZE EIGEN_MAX_ALIGN_BYTES=16 EIGEN_MALLOC_ALREADY_ALIGNED=0)
target_include_directories(pwinfer_api INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_link_libraries(pwinfer_api INTERFACE Eigen3::Eigen)

# The library with its own headers, which only the tests see.
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER library_sources EXCLUDE REGEX "/src/(cli|python|parallel/mpi)/[^/]*$")
add_library(pwinfer_objects OBJECT ${library_sources})
add_dependencies(pwinfer_objects build_info)
target_include_directories(pwinfer_objects PUBLIC . ${CMAKE_CURRENT_BINARY_DIR})
# These targets add build time and no speed, or have vectors of no fixed size.
target_compile_definitions(pwinfer_objects PUBLIC
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
# Eigen would order the sums of a product by the size of each processor's caches.
target_compile_definitions(pwinfer_objects PRIVATE EIGEN_NO_CPUID)
target_link_libraries(pwinfer_objects
  PUBLIC pwinfer_api Boost::headers fmt::fmt hwy::hwy hwy::hwy_contrib OpenMP::OpenMP_CXX
  PRIVATE FastFloat::fast_float HDF5::HDF5 nlohmann_json::nlohmann_json
          tomlplusplus::tomlplusplus Iconv::Iconv ZLIB::ZLIB ${UTF8PROC_LIBRARY})
target_include_directories(pwinfer_objects SYSTEM PRIVATE ${UTF8PROC_INCLUDE_DIR})
add_library(pwinfer_internals STATIC)
target_link_libraries(pwinfer_internals PUBLIC pwinfer_objects)

# The library as it is installed.
add_library(pwinfer SHARED)
set_target_properties(pwinfer PROPERTIES VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_link_libraries(pwinfer PUBLIC pwinfer_api PRIVATE pwinfer_objects)

# The front ends see the public headers alone. They carry the library, so each is one file.
add_library(pwinfer_embedded INTERFACE)
target_link_libraries(pwinfer_embedded INTERFACE pwinfer_api $<LINK_ONLY:pwinfer_internals>)

# Only the program starts MPI.
add_library(pwinfer_world STATIC parallel/mpi/launcher.cpp parallel/mpi/world.cpp)
target_include_directories(pwinfer_world INTERFACE parallel/mpi)
target_link_libraries(pwinfer_world PRIVATE pwinfer_internals)
if(MPI_FOUND)
  target_sources(pwinfer_world PRIVATE parallel/mpi/mpi_ranks.cpp)
  target_compile_definitions(pwinfer_world PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  target_link_libraries(pwinfer_world PRIVATE MPI::MPI_C Threads::Threads)
else()
  target_sources(pwinfer_world PRIVATE parallel/mpi/no_mpi.cpp)
endif()

file(GLOB program_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(pwinfer_program ${program_sources})
set_target_properties(pwinfer_program PROPERTIES OUTPUT_NAME pwinfer)
target_link_libraries(pwinfer_program PRIVATE pwinfer_world pwinfer_embedded CLI11::CLI11 fmt::fmt)

if(PWINFER_PYTHON_MODULE)
  pybind11_add_module(_core NO_EXTRAS python/core.cpp python/conversions.cpp)
  target_link_libraries(_core PRIVATE pwinfer_embedded)
  # With links to the sources beside the module, PYTHONPATH=build/python imports the package.
  set(package ${PROJECT_BINARY_DIR}/python/pwinfer)
  set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
  file(GLOB python_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/python/pwinfer
       python/pwinfer/*)
  file(MAKE_DIRECTORY ${package})
  foreach(name ${python_sources})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/python/pwinfer/${name} ${package}/${name} SYMBOLIC)
  endforeach()
endif()

if(PWINFER_FUZZ)
  # No fuzzer reaches these unrolled kernels, which take Clang many minutes to instrument.
  set_source_files_properties(transport/line/merge.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
endif()
