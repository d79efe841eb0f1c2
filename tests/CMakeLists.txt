# Stand-ins for NVIDIA's libraries: `whole` has every function that the probe uses, and
# `incomplete` lacks one in each library.
foreach(variant whole incomplete)
  add_library(cuda_${variant} SHARED standins/libcuda.c)
  add_library(nvml_${variant} SHARED standins/nvml.c)
  set_target_properties(cuda_${variant} PROPERTIES OUTPUT_NAME cuda)
  set_target_properties(nvml_${variant} PROPERTIES OUTPUT_NAME nvidia-ml)
  set_target_properties(cuda_${variant} nvml_${variant} PROPERTIES
    SOVERSION 1
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/standins/${variant}")
  foreach(library cuda_${variant} nvml_${variant})
    target_compile_options(${library} PRIVATE -Wno-missing-prototypes)
    target_compile_definitions(${library} PRIVATE $<$<STREQUAL:${variant},incomplete>:INCOMPLETE>)
  endforeach()
endforeach()

# These are loaded into programs that know nothing of sanitizers.
add_library(cudart SHARED standins/cudart.c)
add_executable(actor standins/actor.c)
target_link_libraries(actor PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(cudart PROPERTIES SOVERSION 12
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/standins/runtime")
set_target_properties(cudart actor cuda_whole PROPERTIES COMPILE_OPTIONS "" LINK_OPTIONS "")

add_executable(verdicts ../tools/verdicts.c)
target_link_libraries(verdicts PRIVATE libcuwhy)

add_executable(specifiers oracle/specifiers.c)
target_link_libraries(specifiers PRIVATE libcuwhy)

add_library(readers STATIC fuzz/readers.c fuzz/job_readers.c fuzz/large_member.c)
target_compile_definitions(readers PRIVATE FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
target_link_libraries(readers PUBLIC libcuwhy)
target_include_directories(readers PUBLIC fuzz)
add_library(fuzzer_entry OBJECT fuzz/fuzzer.c)
target_link_libraries(fuzzer_entry PUBLIC readers)
if(CUWHY_FUZZ)
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE fuzzer_entry -fsanitize=fuzzer)
  return()
endif()

pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
if(NOT CMOCKA_FOUND)
  message(WARNING "cmocka is missing, so the unit tests are left out")
  return()
endif()
file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
foreach(source IN LISTS unit_tests)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE readers PkgConfig::CMOCKA)
  target_compile_definitions(${name} PRIVATE TESTS="${CMAKE_CURRENT_SOURCE_DIR}"
                             FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
  add_test(NAME ${name} COMMAND ${name})
endforeach()
target_link_options(test_memory PRIVATE -Wl,--wrap=malloc,--wrap=calloc)
