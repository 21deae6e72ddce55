# The extension runq._core. pyproject.toml makes the package's folder the prefix of an ordinary installation.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.SABIModule)
Python_add_library(_core MODULE USE_SABI 3.11 WITH_SOABI
  binding/dlpack.c binding/handles.c binding/launch.c binding/library.c binding/module.c binding/shortcut.c)
target_link_libraries(_core PRIVATE runq::runq runq_format ${CMAKE_DL_LIBS})
set_target_properties(_core PROPERTIES INSTALL_RPATH "$ORIGIN/${CMAKE_INSTALL_LIBDIR}")
runq_strict(_core)
install(TARGETS _core LIBRARY DESTINATION .)
