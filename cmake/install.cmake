include(GNUInstallDirs)
# Libraries from modules or conda are not on the loader's path. The build has the installed path
# too, or CMake would pad its own with an empty entry, which means the current folder.
set(library_path INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
set_target_properties(pwinfer pwinfer_program PROPERTIES ${library_path})

if(SKBUILD)
  set_target_properties(_core PROPERTIES ${library_path})
  install(TARGETS _core DESTINATION pwinfer)
  install(TARGETS pwinfer_program DESTINATION ${SKBUILD_SCRIPTS_DIR})
  return()
endif()

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/pwinfer)
write_basic_package_version_file(pwinferConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(TARGETS pwinfer_program)
install(TARGETS pwinfer pwinfer_api EXPORT pwinferTargets)
install(EXPORT pwinferTargets NAMESPACE pwinfer:: DESTINATION ${package_folder})
install(FILES cmake/pwinferConfig.cmake ${PROJECT_BINARY_DIR}/pwinferConfigVersion.cmake
        DESTINATION ${package_folder})
install(DIRECTORY include/pwinfer TYPE INCLUDE)
install(DIRECTORY jobs DESTINATION ${CMAKE_INSTALL_DATADIR}/pwinfer
        FILES_MATCHING PATTERN *.toml PATTERN *.csv PATTERN *.sbatch)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The pwinfer maintainers")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libeigen3-dev, openmpi-bin")
set(CPACK_STRIP_FILES ON)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_SOURCE_IGNORE_FILES "^${PROJECT_SOURCE_DIR}/(build[^/]*|results|\\.git|\\.[a-z_]*cache)(/|$)"
    __pycache__)
include(CPack)
