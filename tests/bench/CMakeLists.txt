add_subdirectory(peers)
add_subdirectory(reading)

# Times the tool's JSON Lines printer, so it takes that part of the tool's sources.
set(tool_dir ${PROJECT_SOURCE_DIR}/tools/shapekit)
add_executable(print_events EXCLUDE_FROM_ALL print_events.cpp ${tool_dir}/output.cpp
               ${tool_dir}/platform_posix.cpp
               ${tool_dir}/simulation/json_report.cpp ${tool_dir}/simulation/labels.cpp)
target_include_directories(print_events PRIVATE ${tool_dir})
target_link_libraries(print_events PRIVATE shapekit::shapekit fmt::fmt)

add_executable(bench_game_loop EXCLUDE_FROM_ALL game_loop.cpp)
target_link_libraries(bench_game_loop PRIVATE shapekit::shapekit fmt::fmt)
find_package(box2d 3 CONFIG QUIET)
if(box2d_FOUND)
    target_link_libraries(bench_game_loop PRIVATE box2d::box2d)
    target_compile_definitions(bench_game_loop PRIVATE WITH_BOX2D3)
endif()
