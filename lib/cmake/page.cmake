# Embeds the playback page in the library, as a string.
set(page_folder ${CMAKE_CURRENT_SOURCE_DIR}/src/draw/page)
set(page_source ${CMAKE_CURRENT_BINARY_DIR}/page_template.cpp)
set(page_script ${CMAKE_CURRENT_LIST_DIR}/embed_page.cmake)
file(GLOB page_files CONFIGURE_DEPENDS ${page_folder}/*)
add_custom_command(OUTPUT ${page_source} DEPENDS ${page_files} ${page_script} VERBATIM
                   COMMAND ${CMAKE_COMMAND} -DFOLDER=${page_folder} -DOUTPUT=${page_source}
                           -P ${page_script})
target_sources(shapekit_core PRIVATE ${page_source})
