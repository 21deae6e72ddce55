# The front end: unit.h says what each folder does. It does no input or output, so a fuzzer or a plugin can link it.
add_library(runq_frontend STATIC
  context.c failures.c unit.c
  tokens/lexer.c tokens/pragmas.c tokens/words.c
  tree/constants.c tree/evaluation.c tree/operators.c tree/places.c tree/records.c tree/tree.c tree/types.c
  parse/atomics.c parse/attributes.c parse/built_ins.c parse/declarations.c parse/declarators.c parse/expressions.c
  parse/file.c parse/formats.c parse/initializers.c parse/jumps.c parse/literals.c parse/marks.c parse/mechanisms.c
  parse/parser.c parse/primaries.c parse/printing.c parse/specifiers.c parse/statements.c parse/tags.c
  parse/thread_loops.c
  check/accesses.c check/barriers.c check/blocks.c check/calls.c check/certain.c check/dispatchers.c check/effects.c
  check/effort.c check/entry_points.c check/flow.c check/kernels.c check/locks.c check/pointers.c check/reach.c
  check/signatures.c check/weights.c
  lower/complex.c lower/expressions.c lower/links.c lower/lone_calls.c lower/order.c lower/places.c
  lower/statements.c lower/variables.c
  lanes/calls.c lanes/gain.c lanes/gathers.c lanes/hints.c lanes/loop_kernels.c lanes/offsets.c lanes/outline.c
  lanes/round.c lanes/rows.c lanes/statements.c lanes/stretches.c lanes/sums.c lanes/tapers.c lanes/thread_loops.c
  lanes/tiles.c lanes/values.c lanes/variables.c lanes/variation.c
  opencl/bit_fields.c opencl/rewrite.c opencl/wide.c
  print/data.c print/expressions.c print/frames.c print/names.c print/page.c print/records.c print/statements.c
  print/table.c print/unit.c
  watch/layouts.c watch/watch.c)
target_include_directories(runq_frontend PUBLIC . tokens tree check lanes print PRIVATE parse lower)
target_link_libraries(runq_frontend PUBLIC runq::headers Threads::Threads m)
set_target_properties(runq_frontend PROPERTIES POSITION_INDEPENDENT_CODE ON)
runq_strict(runq_frontend)
set_source_files_properties(tree/evaluation.c PROPERTIES COMPILE_OPTIONS "-fno-fast-math;-ffp-contract=off")

file(GLOB_RECURSE library CONFIGURE_DEPENDS library/*.h)
set(include_folder "${PROJECT_SOURCE_DIR}/core/include")
foreach(part built_ins portable elementary)
  add_custom_command(OUTPUT ${part}_text.c
    COMMAND "${CMAKE_COMMAND}" "-DCOMPILER=${CMAKE_C_COMPILER}" "-DINCLUDE_DIR=${include_folder}" -DNAME=${part}_text
            "-DINPUT=${CMAKE_CURRENT_SOURCE_DIR}/library/${part}.h" -DOUTPUT=${part}_text.c
            -P "${CMAKE_CURRENT_SOURCE_DIR}/library/embed.cmake"
    DEPENDS ${library} library/embed.cmake "${include_folder}/runq/exact.h" "${include_folder}/runq/types.h"
    COMMENT "Embedding ${part}.h" VERBATIM)
  target_sources(runq_frontend PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${part}_text.c")
endforeach()
