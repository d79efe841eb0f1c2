cmake_minimum_required(VERSION 3.16)
project(cuwhy VERSION 0.1.0 LANGUAGES C)

option(CUWHY_WERROR "Treat compiler warnings as errors" OFF)
option(CUWHY_TESTS "Build the tests" OFF)
option(CUWHY_FUZZ "Build the libFuzzer program; needs Clang and CUWHY_TESTS" OFF)
set(CUWHY_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
set(CUWHY_NOTICES "" CACHE FILEPATH "The licence notices of libraries that are linked in")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

if(WIN32)
  set(host_abi ABI_WINDOWS)
  add_compile_options("SHELL:-include \"${PROJECT_SOURCE_DIR}/src/os/prelude_windows.h\"")
  add_compile_definitions(_WIN32_WINNT=0x0601 _POSIX_THREAD_SAFE_FUNCTIONS)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(host_abi ABI_LINUX_AARCH64)
else()
  set(host_abi ABI_LINUX_X86_64)
endif()
add_compile_definitions(_GNU_SOURCE CUWHY_HOST_ABI=${host_abi})
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wvla
                    -Wstrict-prototypes -Wmissing-prototypes)
if(CUWHY_WERROR)
  add_compile_options(-Werror)
endif()
if(CUWHY_SANITIZE)
  add_compile_definitions(CUWHY_SANITIZE)
  add_compile_options(-g -fsanitize=${CUWHY_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${CUWHY_SANITIZE})
endif()

if(CUWHY_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
  add_link_options(-fsanitize=fuzzer-no-link)
endif()

find_package(PkgConfig)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(LIBRARIES IMPORTED_TARGET jansson libarchive liblz4 libzstd libmd libutf8proc zlib)
endif()
if(NOT LIBRARIES_FOUND)
  execute_process(COMMAND sh "${PROJECT_SOURCE_DIR}/scripts/deps.sh" check build ERROR_VARIABLE advice)
  message(FATAL_ERROR "cuwhy needs pkg-config, Jansson, libarchive, LZ4, zstd, zlib, libmd and utf8proc.\n${advice}")
endif()
pkg_check_modules(ISAL IMPORTED_TARGET libisal)
find_package(Threads REQUIRED)

set(generated "${PROJECT_BINARY_DIR}/generated")
file(GLOB tables CONFIGURE_DEPENDS data/*.tsv data/schema/*.tsv)
add_custom_command(
  OUTPUT "${generated}/tables.c" "${generated}/tables.h"
  COMMAND "${CMAKE_COMMAND}" "-DDATA=${PROJECT_SOURCE_DIR}/data" "-DOUT=${generated}"
          -P "${PROJECT_SOURCE_DIR}/cmake/tables.cmake"
  DEPENDS ${tables} cmake/tables.cmake cmake/schema.cmake cmake/tsv.cmake
  COMMENT "Checking data/ and turning it into C"
  VERBATIM)

function(embed script path name)
  add_custom_command(
    OUTPUT "${generated}/${name}.c"
    COMMAND "${CMAKE_COMMAND}" "-DIN=${PROJECT_SOURCE_DIR}/${path}" -DNAME=${name}
            "-DOUT=${generated}/${name}.c" -P "${PROJECT_SOURCE_DIR}/cmake/${script}.cmake"
    DEPENDS "${path}" cmake/${script}.cmake
    VERBATIM)
  set(embedded ${embedded} "${generated}/${name}.c" PARENT_SCOPE)
endfunction()
embed(embed data/releases.txt RELEASES)
embed(embed src/report/atlas.html ATLAS)
foreach(tray oldest lz4 zstd cuda12 cuda13 future lto repaired)
  string(TOUPPER "KERNELS_${tray}" name)
  embed(embed_bytes data/selftest/${tray}.fatbin ${name})
endforeach()

file(GLOB library_sources CONFIGURE_DEPENDS src/*/*.c)
file(GLOB command_sources CONFIGURE_DEPENDS src/cli/*.c)
list(REMOVE_ITEM library_sources ${command_sources})
if(WIN32)
  list(FILTER library_sources EXCLUDE REGEX "/os/[a-z_]*_posix\\.c$")
else()
  list(FILTER library_sources EXCLUDE REGEX "/os/[a-z_]*_windows\\.c$")
endif()

if(CUWHY_FUZZ)
  # Tracing each comparison in a text takes most of the time, and tools/fuzz.py gives the words anyway.
  file(GLOB text_sources src/logs/*.c src/catalog/gpu_names.c)
  set_source_files_properties(${text_sources} PROPERTIES COMPILE_OPTIONS -fno-sanitize-coverage=trace-cmp)
endif()

add_library(libcuwhy STATIC ${library_sources} "${generated}/tables.c" ${embedded})
# In position-independent code, a function that others could replace is never inlined.
set_target_properties(libcuwhy PROPERTIES OUTPUT_NAME cuwhy C_VISIBILITY_PRESET hidden)
target_include_directories(libcuwhy PUBLIC include src "${generated}")
target_compile_definitions(libcuwhy PRIVATE CUWHY_VERSION="${PROJECT_VERSION}")
target_link_libraries(libcuwhy PUBLIC PkgConfig::LIBRARIES Threads::Threads ${CMAKE_DL_LIBS})
if(ISAL_FOUND)
  target_compile_definitions(libcuwhy PRIVATE CUWHY_ISAL)
  target_link_libraries(libcuwhy PUBLIC PkgConfig::ISAL)
endif()

# The one-file executable has nowhere else to carry them.
set(licences "")
foreach(path "${PROJECT_SOURCE_DIR}/LICENSE" ${CUWHY_NOTICES})
  file(READ "${path}" hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," hex "${hex}")
  string(APPEND licences "${hex}")
endforeach()
file(GENERATE OUTPUT "${generated}/licences.c"
     CONTENT "const unsigned char LICENCES[] = {${licences} 0};\n")

add_executable(cuwhy ${command_sources} "${generated}/licences.c")
target_link_libraries(cuwhy PRIVATE libcuwhy)
if(WIN32)
  include(cmake/windows.cmake)
  return()
endif()
include(cmake/install.cmake)

if(CUWHY_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
