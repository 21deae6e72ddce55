# A libFuzzer target for each parser and for the planner of graphs, built as tests/bin/fuzz_NAME where the compiler has libFuzzer.
include(CheckCSourceCompiles)
set(fuzzer_flags -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
string(JOIN " " CMAKE_REQUIRED_FLAGS ${fuzzer_flags})
check_c_source_compiles("int LLVMFuzzerTestOneInput(void); int LLVMFuzzerTestOneInput(void) { return 0; }"
                        RUNQ_HAS_LIBFUZZER)
if(NOT RUNQ_HAS_LIBFUZZER)
  return()
endif()

# Compiles NAME.c with the product's SOURCES, which are patterns from the top folder. The test is a short pass from
# seeds/NAME, with a fixed seed.
function(add_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 fuzzer "" "RUNS" "SOURCES;WRAP")
  list(TRANSFORM fuzzer_SOURCES PREPEND "${PROJECT_SOURCE_DIR}/")
  list(TRANSFORM fuzzer_WRAP PREPEND "LINKER:--wrap=")
  file(GLOB sources CONFIGURE_DEPENDS ${fuzzer_SOURCES})
  set(folders ${sources})
  list(TRANSFORM folders REPLACE "/[^/]*$" "")
  list(FILTER folders EXCLUDE REGEX "/core/support$") # The tools have headers of the same names.

  add_executable(fuzz_${name} ${name}.c fuzz.c ${sources})
  target_include_directories(fuzz_${name} PRIVATE ${folders} "${PROJECT_SOURCE_DIR}/core")
  target_compile_options(fuzz_${name} PRIVATE -O1 -gline-tables-only ${fuzzer_flags})
  target_link_options(fuzz_${name} PRIVATE ${fuzzer_flags} ${fuzzer_WRAP})
  target_link_libraries(fuzz_${name} PRIVATE runq::headers)
  set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")

  add_test(NAME fuzz_${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run.sh" $<TARGET_FILE:fuzz_${name}>
                                     -seed=1 -runs=${fuzzer_RUNS})
  set_tests_properties(fuzz_${name} PROPERTIES LABELS slow TIMEOUT 600)
endfunction()

set(support core/support/files.c core/support/json_quote.c core/support/utf8.c)
add_fuzzer(reader RUNS 2000 WRAP realpath
  SOURCES ${support} frontend/*.c frontend/*/*.c tools/runq-cc/bindings.c tools/runq-cc/details.c tools/runq-cc/files.c
          tools/runq-cc/fortran*.c tools/runq-cc/header.c tools/runq-cc/layout.c tools/runq-cc/rounds.c
          tools/runq-cc/shared_types.c tests/support/json_check.c)
# The archive gives only the text of the library, since the fuzzer has every other symbol itself.
target_link_libraries(fuzz_reader PRIVATE runq_frontend)
target_include_directories(fuzz_reader PRIVATE ../frontend "${PROJECT_SOURCE_DIR}/core/module/format")
# Every run reads the built-ins first, where tracing comparisons would take most of its time.
target_compile_options(fuzz_reader PRIVATE -fno-sanitize-coverage=trace-cmp,stack-depth,indirect-calls)
target_compile_definitions(fuzz_reader PRIVATE pthread_create=run_without_thread pthread_join=join_no_thread)

add_fuzzer(module RUNS 20000
  SOURCES core/module/format/*.c tools/runq/extract.c tools/runq/inspect.c tools/runq/json.c tools/runq/kernel.c
          tools/runq/resources.c tools/runq/scan.c tools/runq/text.c tests/support/json_check.c ${support})

add_fuzzer(image RUNS 100000
  SOURCES plugins/gpu/elf_file.c plugins/cuda/resources.c plugins/hip/message_pack.c plugins/hip/resources.c)
target_include_directories(fuzz_image PRIVATE "${PROJECT_SOURCE_DIR}/plugins/common")
foreach(backend cuda hip)
  set_source_files_properties("${PROJECT_SOURCE_DIR}/plugins/${backend}/resources.c" PROPERTIES
    COMPILE_DEFINITIONS vendor_read_resources=read_${backend}_resources)
endforeach()

set(core_basics core/support/files.c core/support/lock.c core/support/log.c core/support/text.c
                core/module/format/sha256.c)
add_fuzzer(cache RUNS 5000 SOURCES core/module/cache.c core/module/cache_entry.c ${core_basics})
add_fuzzer(planner RUNS 200000 SOURCES core/runtime/footprint.c ${core_basics})
add_fuzzer(settings RUNS 10000 WRAP catalog_read text_intern
  SOURCES core/loader/settings*.c core/loader/choice.c core/support/errors.c core/loader/ranks.c
          core/loader/loader.c ${core_basics})
