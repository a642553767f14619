# What `cmake --install` and CPack put in place. Every path that is recorded is relative, so the
# prefix can be moved.

include(CMakePackageConfigHelpers)

set(here ${CMAKE_CURRENT_LIST_DIR})
set(root ${PROJECT_SOURCE_DIR})
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/shapekit)

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_property(TARGET shapekit_tool APPEND PROPERTY INSTALL_RPATH
             "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${bin_to_lib}")
install(TARGETS shapekit shapekit_tool EXPORT shapekit-targets)
install(DIRECTORY ${root}/lib/include/shapekit TYPE INCLUDE)

install(EXPORT shapekit-targets NAMESPACE shapekit:: DESTINATION ${package_dir})
# A project that asks for one release builds with every later one.
write_basic_package_version_file(shapekit-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${here}/shapekit-config.cmake ${here}/shapekit-shapes.cmake
              ${PROJECT_BINARY_DIR}/shapekit-config-version.cmake DESTINATION ${package_dir})

file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH prefix_to_include ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
string(REGEX REPLACE "/$" "" pc_to_prefix ${pc_to_prefix})
configure_file(${here}/shapekit.pc.in shapekit.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/shapekit.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

foreach(section 1 3 5 7)
    file(GLOB pages CONFIGURE_DEPENDS ${root}/man/*.${section})
    install(FILES ${pages} DESTINATION ${CMAKE_INSTALL_MANDIR}/man${section})
endforeach()
install(FILES ${root}/README.md TYPE DOC)
install(DIRECTORY ${root}/lib/schemas ${root}/samples DESTINATION ${CMAKE_INSTALL_DATADIR}/shapekit)
install(FILES ${root}/tools/completion/shapekit.bash RENAME shapekit
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
# Debian's zsh looks in the first under /usr, and every zsh in the second under /usr/local.
foreach(folder vendor-completions site-functions)
    install(FILES ${root}/tools/completion/shapekit.zsh RENAME _shapekit
            DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/${folder})
endforeach()

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR DEB)
    set(CPACK_PACKAGE_CONTACT "The shapekit developers")
    set(CPACK_PACKAGE_DESCRIPTION "A command and a C++20 library for 2D collision shapes.")
    set(CPACK_STRIP_FILES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    include(CPack)
endif()
