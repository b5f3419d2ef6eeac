add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
# The library also goes into shared modules, where this keeps its calls direct.
add_compile_options(-fno-semantic-interposition)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict)  # false alarms inside std::string (GCC bug 105329)
endif()
if(PWINFER_WERROR)
  add_compile_options(-Werror)
endif()

if(PWINFER_SANITIZE)
  add_compile_options(-fsanitize=${PWINFER_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${PWINFER_SANITIZE})
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
endif()

if(PWINFER_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
