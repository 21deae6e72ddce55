# The functions that runq gives to CMake projects. docs/runq-cc.md describes them.

# The functions keep these policies, whatever version the calling project asks for.
cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

# runq-cc's flags for a target's kernels: what the target's own C files get, as far as it bears on kernels.
function(_runq_flags_of_target target out)
  separate_arguments(flags UNIX_COMMAND "${CMAKE_C_FLAGS}")
  if(CMAKE_SYSROOT)
    list(APPEND flags "--sysroot=${CMAKE_SYSROOT}")
  endif()

  set(configurations ${CMAKE_CONFIGURATION_TYPES} ${CMAKE_BUILD_TYPE})
  list(REMOVE_DUPLICATES configurations)
  foreach(configuration IN LISTS configurations)
    string(TOUPPER "${configuration}" upper)
    separate_arguments(more UNIX_COMMAND "${CMAKE_C_FLAGS_${upper}}")
    foreach(flag IN LISTS more)
      string(REPLACE ">" "$<ANGLE-R>" flag "${flag}")
      list(APPEND flags "$<$<CONFIG:${configuration}>:${flag}>")
    endforeach()
  endforeach()

  set(folders "$<FILTER:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,INCLUDE,.>")
  set(definitions "$<FILTER:$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>,INCLUDE,.>")
  list(APPEND flags
    "$<$<BOOL:${folders}>:-I$<JOIN:${folders},$<SEMICOLON>-I>>"
    "$<$<NOT:$<STREQUAL:${definitions},>>:-D$<JOIN:${definitions},$<SEMICOLON>-D>>"
    "$<FILTER:$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>,INCLUDE,^-(f(no-)?sanitize|g[0-3]?$|[DU].)>")
  set(${out} "${flags}" PARENT_SCOPE)
endfunction()

# Where a kernel file's outputs go below `root`: the same path as the file has below the current source folder.
function(_runq_output_folder root file out)
  get_filename_component(folder "${file}" DIRECTORY)
  file(RELATIVE_PATH relative "${CMAKE_CURRENT_SOURCE_DIR}" "${folder}")
  string(REPLACE ".." "__" relative "${relative}")
  get_filename_component(folder "${root}/${relative}" ABSOLUTE)
  set(${out} "${folder}" PARENT_SCOPE)
endfunction()

# Makes a file that runq-cc writes a source of the target. The remaining arguments are more properties for it.
function(_runq_add_source target file)
  target_sources(${target} PRIVATE "${file}")
  foreach(configuration IN LISTS CMAKE_CONFIGURATION_TYPES ITEMS any)
    string(REPLACE "$<CONFIG>" "${configuration}" path "${file}")
    set_source_files_properties("${path}" TARGET_DIRECTORY ${target} PROPERTIES GENERATED ON ${ARGN})
  endforeach()
endfunction()

# Puts one kernel file's object into the target, and the remaining arguments on its include path.
function(_runq_add_object target object)
  get_target_property(type ${target} TYPE)
  set(language "")
  if(CMAKE_C_COMPILER_LOADED)
    set(language LANGUAGE C) # For a target with no other source.
  endif()
  _runq_add_source(${target} "${object}" EXTERNAL_OBJECT ON ${language})
  if(type STREQUAL "OBJECT_LIBRARY")
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES "$<BUILD_INTERFACE:${object}>")
  endif()

  # A module's symbol is hidden, so only the users of a static or object library can call its launchers.
  foreach(folder IN LISTS ARGN)
    target_include_directories(${target} PRIVATE "${folder}")
    if(type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
      target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${folder}>")
    endif()
  endforeach()
endfunction()

# runq_add_kernels(target files... [TARGETS targets...] [FP strict] [PREFIX prefix] [FORTRAN] [OPTIONS flags...])
function(runq_add_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "FORTRAN" "FP;PREFIX" "TARGETS;OPTIONS")
  if(NOT TARGET ${target} OR NOT arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "runq_add_kernels takes a target that exists, then its kernel files, then any keywords")
  endif()
  if(NOT arg_TARGETS)
    set(arg_TARGETS ${RUNQ_TARGETS})
  endif()
  string(REPLACE ";" "," device_targets "${arg_TARGETS}")

  _runq_flags_of_target(${target} flags)
  list(APPEND flags "--target=${device_targets}" "--prefix=${arg_PREFIX}")
  if(arg_FP)
    list(APPEND flags "--fp=${arg_FP}")
  endif()
  if(arg_FORTRAN)
    list(APPEND flags --fortran)
  endif()
  set(environment "")
  if(CMAKE_C_COMPILER)
    string(STRIP "${CMAKE_C_COMPILER} ${CMAKE_C_COMPILER_ARG1}" compiler)
    list(APPEND environment "CC=${compiler}")
  endif()
  if(CMAKE_OBJCOPY)
    list(APPEND environment "OBJCOPY=${CMAKE_OBJCOPY}")
  endif()

  set(root "${CMAKE_CURRENT_BINARY_DIR}/${target}.kernels")
  get_property(is_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(is_multi_config)
    string(APPEND root "/$<CONFIG>")
  endif()
  set(outputs "")
  foreach(file IN LISTS arg_UNPARSED_ARGUMENTS)
    get_filename_component(file "${file}" ABSOLUTE)
    get_filename_component(name "${file}" NAME)
    string(REGEX REPLACE "(\\.rq)?\\.c$" "" name "${name}")
    _runq_output_folder("${root}/${arg_PREFIX}" "${file}" folder)
    set(stem "${folder}/${name}.rq")
    set(launchers "${stem}.h")
    if(arg_FORTRAN)
      list(APPEND launchers "${stem}.f90")
    endif()
    add_custom_command(OUTPUT "${stem}.o" ${launchers}
      COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
      COMMAND "${CMAKE_COMMAND}" -E env ${environment} "$<TARGET_FILE:runq::runq-cc>" ${flags} ${arg_OPTIONS}
              -MF "${stem}.d" -c "${file}" -o "${stem}.o"
      DEPENDS "${file}" "$<TARGET_FILE:runq::runq-cc>"
      DEPFILE "${stem}.d"
      COMMENT "Compiling the kernels in ${name}.rq.c for ${target}"
      COMMAND_EXPAND_LISTS VERBATIM)
    _runq_add_object(${target} "${stem}.o" "${folder}" "${root}")
    foreach(launcher IN LISTS launchers)
      _runq_add_source(${target} "${launcher}")
    endforeach()
    list(APPEND outputs "${stem}.o")
  endforeach()

  # A rule only counts in the folder that made it, so a target from another folder needs a stand-in here.
  get_target_property(home ${target} BINARY_DIR)
  set(builder ${target})
  if(NOT home STREQUAL CMAKE_CURRENT_BINARY_DIR)
    string(MD5 digest "${outputs}")
    set(builder ${target}-kernels-${digest})
    add_custom_target(${builder} DEPENDS ${outputs})
    add_dependencies(${target} ${builder})
  endif()
  if(TARGET runq_plugins)
    add_dependencies(${builder} runq_plugins)
  endif()

  # Properties, because target_link_libraries would bind the project to its plain or its keyword form.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES runq::runq m)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES runq::runq m)
endfunction()

# runq_add_plugin(name sources...) makes the target runq_NAME, which builds librunq_NAME.so.
function(runq_add_plugin name)
  add_library(runq_${name} MODULE ${ARGN})
  set_property(TARGET runq_${name} APPEND PROPERTY LINK_LIBRARIES runq::headers)
  set_target_properties(runq_${name} PROPERTIES
    PREFIX lib SUFFIX .so C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
endfunction()

cmake_policy(POP)
