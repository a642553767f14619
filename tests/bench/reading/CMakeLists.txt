# The programs that ../reading.py times.
add_executable(bench_load load.cpp)
target_link_libraries(bench_load PRIVATE shapekit::shapekit)
add_executable(bench_empty empty.cpp)
