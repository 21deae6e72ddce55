# Writes OUTPUT, a C file that holds the header INPUT with all of runq's headers that it includes, and a digest of that
# text and of the files in MAKERS.

function(expand path out)
  file(READ "${path}" text)
  while(text MATCHES "#include (<(runq/[^>]+)>|\"([^\"]+)\")")
    set(directive "${CMAKE_MATCH_0}")
    if(CMAKE_MATCH_2)
      set(included "${INCLUDE_DIR}/${CMAKE_MATCH_2}")
    else()
      get_filename_component(folder "${path}" DIRECTORY)
      set(included "${folder}/${CMAKE_MATCH_3}")
    endif()
    set(inner "")
    get_property(is_seen GLOBAL PROPERTY "${included}" SET)
    if(NOT is_seen)
      set_property(GLOBAL PROPERTY "${included}" ON)
      expand("${included}" inner)
    endif()
    string(REPLACE "${directive}" "${inner}" text "${text}")
  endwhile()
  set(${out} "${text}" PARENT_SCOPE)
endfunction()

expand("${INPUT}" header)
string(SHA256 digest "${header}")
foreach(maker IN LISTS MAKERS)
  file(SHA256 "${maker}" more)
  string(SHA256 digest "${digest}${more}")
endforeach()
string(HEX "${header}" bytes)
string(REGEX REPLACE "(................................)" "\\1\n" bytes "${bytes}")
string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${bytes}")

file(WRITE "${OUTPUT}" "/* Written by embed.cmake. */
#include \"embedded.h\"

const unsigned char embedded_header[] = {\n${bytes}0};
const char embedded_digest[] = \"${digest}\";
")
