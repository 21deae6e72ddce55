# Writes OUTPUT, a C file that holds DEVICE_HEADER and the HEADERS under INCLUDE_DIR, for a run-time compiler.

set(arrays "")
set(names "")
set(texts "")
set(digests "")
set(count 0)
foreach(path IN LISTS DEVICE_HEADER HEADERS)
  if(path STREQUAL DEVICE_HEADER)
    set(name device.h)
  else()
    file(RELATIVE_PATH name "${INCLUDE_DIR}" "${path}")
  endif()
  file(SHA256 "${path}" digest)
  file(READ "${path}" bytes HEX)
  string(REGEX REPLACE "(................................)" "\\1\n" bytes "${bytes}")
  string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${bytes}")
  string(APPEND arrays "static const unsigned char text_${count}[] = {\n${bytes}0};\n")
  string(APPEND names "\"${name}\", ")
  string(APPEND texts "(const char *)text_${count}, ")
  string(APPEND digests "${name} ${digest}\n")
  math(EXPR count "${count} + 1")
endforeach()
string(SHA256 digest "${digests}")

file(WRITE "${OUTPUT}" "/* Written by embed.cmake. */
#include \"gpu.h\"

${arrays}
static const char *names[] = {${names}};
static const char *texts[] = {${texts}};
const vendor_headers gpu_headers = {${count}, names, texts};
const char gpu_headers_digest[] = \"${digest}\";
")
