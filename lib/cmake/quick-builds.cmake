# Parsing headers is most of the time that a file takes to compile. These two settings share it.

set(common_headers <algorithm> <cmath> <functional> <map> <memory> <optional> <span> <string>
                   <variant> <vector> <fmt/core.h>)
foreach(part IN LISTS SHAPEKIT_PRECOMPILE)
    target_precompile_headers(shapekit_${part} PRIVATE ${common_headers})
endforeach()
if(tests IN_LIST SHAPEKIT_PRECOMPILE)
    target_precompile_headers(shapekit_tests PRIVATE <filesystem> <random> <nlohmann/json.hpp>
                              tests/support/catch.h)
    set_source_files_properties(tests/support/main.cpp TARGET_DIRECTORY shapekit_tests
                                PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
endif()

foreach(part IN LISTS SHAPEKIT_UNITY)
    set_target_properties(shapekit_${part} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    get_target_property(sources shapekit_${part} SOURCES)
    foreach(source IN LISTS sources)
        # A macro may change what a header means, so a file that has one stays alone.
        file(STRINGS ${source} macros REGEX "^#define")
        if(macros)
            continue()
        endif()
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(GET folder FILENAME group)
        set_source_files_properties(${source} TARGET_DIRECTORY shapekit_${part}
                                    PROPERTIES UNITY_GROUP ${group})
    endforeach()
endforeach()
