find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)

file(GLOB_RECURSE tool_sources CONFIGURE_DEPENDS shapekit/*.cpp)
add_executable(shapekit_tool ${tool_sources})
add_executable(shapekit::tool ALIAS shapekit_tool)
set_target_properties(shapekit_tool PROPERTIES OUTPUT_NAME shapekit EXPORT_NAME tool)
target_include_directories(shapekit_tool PRIVATE shapekit)
target_compile_definitions(shapekit_tool PRIVATE SHAPEKIT_VERSION="${PROJECT_VERSION}")
target_link_libraries(shapekit_tool PRIVATE shapekit::shapekit shapekit_base CLI11::CLI11
                                            Threads::Threads)
shapekit_compile_by_folder(shapekit_tool)
# CLI11 is in this file alone. It is large, and only parses the command line.
set_source_files_properties(shapekit/main.cpp PROPERTIES COMPILE_OPTIONS
                            "$<$<CXX_COMPILER_ID:GNU,Clang>:-Og;-fno-sanitize=undefined>")

# Pictures need the PNG codec, and the playback page as a string.
set(page_dir ${CMAKE_CURRENT_SOURCE_DIR}/shapekit/draw/page)
set(page_source ${CMAKE_CURRENT_BINARY_DIR}/page_template.cpp)
file(GLOB page_files CONFIGURE_DEPENDS ${page_dir}/*)
add_custom_command(OUTPUT ${page_source} DEPENDS ${page_files} VERBATIM
                   COMMAND ${CMAKE_COMMAND} -DOUTPUT=${page_source} -P ${page_dir}/embed.cmake)
target_link_libraries(shapekit_tool PRIVATE shapekit_png)
target_sources(shapekit_tool PRIVATE ${page_source})
