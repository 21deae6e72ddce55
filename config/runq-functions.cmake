# The functions that runq gives to CMake projects. docs/runq-cc.md describes them.
#
# CMake itself works out a kernel file's flags. The target gets an empty C file as a stand-in for each kernel file, and
# exports its compile commands. During the build, runq-c-command.cmake hands the stand-in's command to runq-cc.

# Kernels are C, also in a project of C++ or Fortran. A function cannot enable a language.
if(NOT CMAKE_C_COMPILER_LOADED)
  enable_language(C)
endif()

# The functions keep these policies, whatever version the calling project asks for.
cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

# Gives a stand-in the properties of its kernel file, which `caller` or the target's own folder may have set, and its
# mark. It runs last of all.
function(_runq_finish_stand_in target file stand_in mark caller)
  get_target_property(home ${target} BINARY_DIR)
  get_directory_property(has_c DIRECTORY "${home}" DEFINITION CMAKE_C_COMPILER_LOADED)
  if(NOT has_c)
    message(FATAL_ERROR "runq_add_kernels: kernels are C, so add C to the languages of the project that has ${target}")
  endif()
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS ON)

  foreach(property COMPILE_DEFINITIONS COMPILE_FLAGS COMPILE_OPTIONS INCLUDE_DIRECTORIES SKIP_PRECOMPILE_HEADERS)
    get_property(value SOURCE "${file}" TARGET_DIRECTORY ${target} PROPERTY ${property})
    if("${value}" STREQUAL "")
      get_property(value SOURCE "${file}" DIRECTORY "${caller}" PROPERTY ${property})
    endif()
    if(NOT "${value}" STREQUAL "")
      set_property(SOURCE "${stand_in}" TARGET_DIRECTORY ${target} PROPERTY ${property} "${value}")
    endif()
  endforeach()

  # With no C of its own, a target's standard and precompiled headers may well be for C++ or Fortran alone.
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources EXCLUDE REGEX "\\.(flags\\.c|rq\\.[cho]|h)>*$")
  set(quiet -w)
  if(sources AND NOT sources MATCHES "\\.c(>|;|$)")
    set(quiet "-w -Wno-error -std=c11")
    set_property(SOURCE "${stand_in}" TARGET_DIRECTORY ${target} PROPERTY SKIP_PRECOMPILE_HEADERS ON)
  endif()
  set_property(SOURCE "${stand_in}" TARGET_DIRECTORY ${target} APPEND_STRING PROPERTY COMPILE_FLAGS " ${quiet} ${mark}")
endfunction()

# Adds a kernel file's stand-in, and the rule that writes `script` from its command.
function(_runq_add_stand_in target file stand_in script)
  file(CONFIGURE OUTPUT "${stand_in}"
       CONTENT "/* CMake's flags for this file go to a kernel file. */\ntypedef int rq_unused;\n")
  target_sources(${target} PRIVATE "${stand_in}")
  set_source_files_properties("${stand_in}" TARGET_DIRECTORY ${target} PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON SKIP_AUTOGEN ON SKIP_LINTING ON)
  string(MD5 digest "${stand_in}")
  set(mark "-DRQ_FLAGS_${digest}_$<MAKE_C_IDENTIFIER:$<CONFIG>>")
  cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [==[${CMAKE_SOURCE_DIR}]==] CALL _runq_finish_stand_in
    ${target} [==[${file}]==] [==[${stand_in}]==] [==[${mark}]==] [==[${CMAKE_CURRENT_BINARY_DIR}]==])")

  set(comment "") # To make, a script that keeps its date is never done, so there the rule is silent.
  if(CMAKE_GENERATOR MATCHES "Ninja")
    set(comment "Reading the C flags of ${target}")
  endif()
  set(database "${CMAKE_BINARY_DIR}/compile_commands.json")
  set(finder "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/runq-c-command.cmake")
  add_custom_command(OUTPUT "${script}"
    COMMAND "${CMAKE_COMMAND}" "-DDATABASE=${database}" "-DMARK=${mark}" "-DOUTPUT=${script}" -P "${finder}"
    DEPENDS "${database}" "${finder}"
    COMMENT "${comment}" VERBATIM)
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
  foreach(configuration IN LISTS CMAKE_CONFIGURATION_TYPES ITEMS "") # A unity build in CMake 3.20 looks with none.
    string(REPLACE "$<CONFIG>" "${configuration}" path "${file}")
    set_source_files_properties("${path}" TARGET_DIRECTORY ${target} PROPERTIES GENERATED ON ${ARGN})
  endforeach()
endfunction()

# Puts one kernel file's object into the target, and the remaining arguments on its include path.
function(_runq_add_object target object)
  get_target_property(type ${target} TYPE)
  _runq_add_source(${target} "${object}" EXTERNAL_OBJECT ON)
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

# runq_add_kernels(target files... [TARGETS targets...] [FP strict|fast] [PREFIX prefix] [FORTRAN] [OPTIONS flags...])
function(runq_add_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "FORTRAN" "FP;PREFIX" "TARGETS;OPTIONS")
  if(NOT TARGET ${target} OR NOT arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "runq_add_kernels takes a target that exists, then its kernel files, then any keywords")
  endif()
  if(NOT arg_TARGETS)
    set(arg_TARGETS ${RUNQ_TARGETS})
  endif()
  string(REPLACE ";" "," device_targets "${arg_TARGETS}")

  set(flags --keep-unchanged "--target=${device_targets}" "--prefix=${arg_PREFIX}")
  if(arg_FP)
    list(APPEND flags "--fp=${arg_FP}")
  endif()
  if(arg_FORTRAN)
    list(APPEND flags --fortran)
  endif()
  set(environment "")
  if(CMAKE_OBJCOPY)
    list(APPEND environment "OBJCOPY=${CMAKE_OBJCOPY}")
  endif()

  # RUNQ_CC_PROGRAM is one for the machine that builds, and needs no emulator.
  set(program "$<TARGET_FILE:runq::runq-cc>")
  set(emulator ${CMAKE_CROSSCOMPILING_EMULATOR})
  if(RUNQ_CC_PROGRAM OR NOT CMAKE_CROSSCOMPILING)
    set(emulator "")
  endif()
  if(RUNQ_CC_PROGRAM)
    set(program "${RUNQ_CC_PROGRAM}")
  endif()

  set(common_root "${CMAKE_CURRENT_BINARY_DIR}/${target}.kernels")
  set(root "${common_root}")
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
    _runq_output_folder("${common_root}/${arg_PREFIX}" "${file}" common_folder)
    _runq_add_stand_in(${target} "${file}" "${common_folder}/${name}.flags.c" "${stem}.sh")

    # As byproducts, the launchers keep their date while they stay the same, and so their callers are not built again.
    add_custom_command(OUTPUT "${stem}.o" BYPRODUCTS ${launchers}
      COMMAND "${CMAKE_COMMAND}" -E env ${environment} sh "${stem}.sh" ${emulator} "${program}" ${flags}
              ${arg_OPTIONS} -MF "${stem}.d" -c "${file}" -o "${stem}.o"
      DEPENDS "${file}" "${stem}.sh" "${program}"
      DEPFILE "${stem}.d"
      COMMENT "Compiling the kernels in ${name}.rq.c for ${target}"
      COMMAND_EXPAND_LISTS VERBATIM)
    _runq_add_object(${target} "${stem}.o" "${folder}" "${root}")
    foreach(launcher IN LISTS launchers)
      _runq_add_source(${target} "${launcher}")
    endforeach()
    list(APPEND outputs "${stem}.o")
  endforeach()

  # A rule only counts in the folder that made it, so a target from another folder needs a helper here.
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
