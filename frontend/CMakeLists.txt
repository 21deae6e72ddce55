# The lexer and the reader of declarations. They do no input or output, so they can be fuzzed.
add_library(runq_frontend STATIC
  blocks.c context.c declarations.c declarators.c expressions.c initializers.c jumps.c lexer.c parser.c reach.c
  signatures.c specifiers.c statements.c types.c unit.c words.c)
target_include_directories(runq_frontend PUBLIC .)
target_link_libraries(runq_frontend PUBLIC runq::headers)
runq_strict(runq_frontend)
