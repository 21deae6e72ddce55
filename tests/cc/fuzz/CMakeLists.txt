# fuzz_reader takes libFuzzer's flags. The test is a short seeded pass.
include(CheckCSourceCompiles)
set(fuzzer_flags -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
string(JOIN " " CMAKE_REQUIRED_FLAGS ${fuzzer_flags})
check_c_source_compiles("int LLVMFuzzerTestOneInput(void); int LLVMFuzzerTestOneInput(void) { return 0; }"
                        RUNQ_CC_HAS_LIBFUZZER)
if(NOT RUNQ_CC_HAS_LIBFUZZER)
  return()
endif()

set(reader_folder "${PROJECT_SOURCE_DIR}/tools/runq-cc")
get_target_property(reader_sources runq_cc_reader SOURCES)
list(TRANSFORM reader_sources PREPEND "${reader_folder}/")
add_executable(fuzz_reader fuzz_reader.c ${reader_sources})
target_include_directories(fuzz_reader PRIVATE "${reader_folder}/reader")
target_compile_options(fuzz_reader PRIVATE -O1 -g ${fuzzer_flags})
target_link_libraries(fuzz_reader PRIVATE runq::headers ${fuzzer_flags})
set_target_properties(fuzz_reader PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")

file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/corpus")
add_test(NAME fuzz_reader COMMAND fuzz_reader -seed=1 -runs=20000 corpus "${CMAKE_CURRENT_SOURCE_DIR}/seeds")
set_tests_properties(fuzz_reader PROPERTIES LABELS slow)
