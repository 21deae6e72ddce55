# Writes OUTPUT, a C file that defines NAME as the text of INPUT after the preprocessor.

execute_process(COMMAND ${COMPILER} -E -P -w -std=c11 -nostdinc "-I${INCLUDE_DIR}" -x c "${INPUT}" -o "${OUTPUT}.i"
                RESULT_VARIABLE status)
if(status)
  message(FATAL_ERROR "cannot preprocess ${INPUT}")
endif()
file(READ "${OUTPUT}.i" bytes HEX)
string(REGEX REPLACE "(................................)" "\\1\n" bytes "${bytes}")
string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${bytes}")
file(WRITE "${OUTPUT}" "/* Written by embed.cmake. */
#include \"library.h\"

static const unsigned char bytes[] = {
${bytes}0};
const char *const ${NAME} = (const char *)bytes;
")
