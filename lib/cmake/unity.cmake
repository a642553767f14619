# Compiles the sources of each of the target's folders as one. Parsing and instantiating the same
# headers is otherwise half of a build.
function(shapekit_compile_by_folder target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${SHAPEKIT_UNITY} UNITY_BUILD_MODE GROUP)
    # GCC takes an included source for a header, in which it distrusts unnamed namespaces.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
        # A macro may change what a header means, so a file that has one stays alone.
        file(STRINGS ${source} macros REGEX "^#define")
        if(NOT macros)
            cmake_path(GET source PARENT_PATH folder)
            cmake_path(GET folder FILENAME group)
            set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
        endif()
    endforeach()
endfunction()

# Optimises lightly the folders of these names, whose time goes on files and libraries rather than
# on their own loops. They compile in six tenths of the time.
function(shapekit_optimize_lightly target)
    list(TRANSFORM ARGN REPLACE ".+"
         "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/Unity/unity_\\0_cxx.cxx"
         OUTPUT_VARIABLE joined)
    set_source_files_properties(${joined} PROPERTIES COMPILE_OPTIONS
        "$<$<AND:$<CXX_COMPILER_ID:GNU,Clang>,$<CONFIG:Release>>:-O1>")
endfunction()
