# Runs at every build, so that results name the commit that made them.
execute_process(COMMAND git describe --always --dirty --abbrev=12
                WORKING_DIRECTORY ${SOURCE_DIR} OUTPUT_VARIABLE COMMIT
                OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT COMMIT)
  set(COMMIT unknown)
endif()
# Checkpoints name the code that computed them, which is all but the front ends.
file(GLOB_RECURSE sources ${SOURCE_DIR}/include/*.hpp ${SOURCE_DIR}/src/*.?pp)
list(FILTER sources EXCLUDE REGEX "/src/(cli|python|report)/[^/]*$")
foreach(source ${sources})
  file(SHA256 ${source} hash)
  string(SHA256 SOURCE_HASH "${SOURCE_HASH}${hash}")
endforeach()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT [[
#pragma once

namespace pwinfer::build_info {
constexpr const char* version = "@VERSION@";
constexpr const char* commit = "@COMMIT@";
constexpr const char* compiler = "@COMPILER@";
constexpr const char* source_hash = "@SOURCE_HASH@";
}
]])
