find_package(CLI11 REQUIRED)

file(GLOB_RECURSE tool_sources CONFIGURE_DEPENDS shapekit/*.cpp)
add_executable(shapekit_tool ${tool_sources})
add_executable(shapekit::tool ALIAS shapekit_tool)
set_target_properties(shapekit_tool PROPERTIES OUTPUT_NAME shapekit EXPORT_NAME tool)
target_include_directories(shapekit_tool PRIVATE shapekit)
target_compile_definitions(shapekit_tool PRIVATE SHAPEKIT_VERSION="${PROJECT_VERSION}")
target_link_libraries(shapekit_tool PRIVATE shapekit::shapekit fmt::fmt CLI11::CLI11)
shapekit_compile_by_folder(shapekit_tool)
shapekit_optimize_lightly(shapekit_tool shapekit)
# CLI11 is in this file alone. It is large, and only parses the command line.
set_source_files_properties(shapekit/main.cpp PROPERTIES COMPILE_OPTIONS
                            "$<$<CXX_COMPILER_ID:GNU,Clang>:-Og;-fno-sanitize=undefined>")

if(WIN32)
    set(stack 8388608)  # As on Linux, so that files may nest as deeply.
    target_link_libraries(shapekit_tool PRIVATE shlwapi)
    if(MSVC)
        target_link_options(shapekit_tool PRIVATE LINKER:/STACK:${stack})
        target_sources(shapekit_tool PRIVATE shapekit/platform.manifest)
    else()
        enable_language(RC)
        target_link_options(shapekit_tool PRIVATE LINKER:--stack,${stack})
        target_sources(shapekit_tool PRIVATE shapekit/platform.rc)
    endif()
endif()
