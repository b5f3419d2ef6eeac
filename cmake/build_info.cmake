# Runs at every build, so that results name the commit that made them.
execute_process(COMMAND git describe --always --dirty --abbrev=12
                WORKING_DIRECTORY ${SOURCE_DIR} OUTPUT_VARIABLE COMMIT
                OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT COMMIT)
  set(COMMIT unknown)
endif()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT [[
#pragma once

namespace pwinfer::build_info {
constexpr const char* version = "@VERSION@";
constexpr const char* commit = "@COMMIT@";
constexpr const char* compiler = "@COMPILER@";
}
]])
