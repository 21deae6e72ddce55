# A script for runq_add_kernels to run during the build. It finds in DATABASE, which is compile_commands.json, the
# command that holds MARK. It writes OUTPUT, a shell script that runs its arguments with "--" and that command after
# them. OUTPUT keeps its date unless the command has changed.
cmake_minimum_required(VERSION 3.20)

file(READ "${DATABASE}" entries)
string(FIND "${entries}" " ${MARK} " place)
if(place EQUAL -1)
  message(FATAL_ERROR "runq: ${DATABASE} lacks the target's C command: run CMake again, and leave that file to it")
endif()

# An entry starts and ends on a line of its own. Parsing only that one keeps this quick in a large project.
string(SUBSTRING "${entries}" 0 ${place} before)
string(FIND "${before}" "\n{" start REVERSE)
string(SUBSTRING "${entries}" ${start} -1 entry)
string(FIND "${entry}" "\n}" length)
string(SUBSTRING "${entry}" 0 ${length} entry)
string(JSON folder GET "${entry}}" directory)
string(JSON command GET "${entry}}" command)

string(FIND "${command}" " -o " length REVERSE)
string(SUBSTRING "${command}" 0 ${length} command)
string(REGEX REPLACE " -w( -Wno-error -std=c11)? ${MARK}" "" command "${command}")

# The command is written for a shell already, but some of it for make or ninja to expand first.
string(REGEX REPLACE "([^$])\\$\\(([A-Za-z0-9_]+)\\)" "\\1\${\\2}" command "${command}")
string(REPLACE "$$" "$" command "${command}")
string(REPLACE "'" "'\\''" folder "${folder}")

file(WRITE "${OUTPUT}.new" "cd '${folder}' && exec \"$@\" -- ${command}\n")
execute_process(COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${OUTPUT}.new" "${OUTPUT}" COMMAND_ERROR_IS_FATAL ANY)
file(REMOVE "${OUTPUT}.new")
