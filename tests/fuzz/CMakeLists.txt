add_library(fuzz_checks STATIC checks.cpp ../support/folder.cpp)
target_include_directories(fuzz_checks PUBLIC ..)
target_link_libraries(fuzz_checks PUBLIC shapekit_core)

foreach(name text binary document filter)
    add_executable(${name}_fuzz ${name}_fuzz.cpp)
    target_link_libraries(${name}_fuzz PRIVATE fuzz_checks)
    target_link_options(${name}_fuzz PRIVATE -fsanitize=fuzzer)
endforeach()
