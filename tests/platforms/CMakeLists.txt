# The tests of the command for Windows, which tools/cross/windows runs with `ctest -C Windows`.
set(emulated ${PROJECT_BINARY_DIR}/windows/emulated/shapekit)

function(add_windows_test name)
    add_test(NAME windows_${name} CONFIGURATIONS Windows COMMAND ${ARGN}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(windows_${name} PROPERTIES ENVIRONMENT SHAPEKIT_EMULATED_TOOL=${emulated}
                         FAIL_REGULAR_EXPRESSION "No test cases matched")
endfunction()

file(GLOB command_tests CONFIGURE_DEPENDS ../cli/*_test.cpp ../compat/*_test.cpp)
foreach(file IN LISTS command_tests)
    cmake_path(GET file STEM name)
    add_windows_test(${name} shapekit_tests --filenames-as-tags "[#${name}]~[posix]~[may-skip]")
endforeach()

add_windows_test(particulars python3 -B windows.py ${emulated})
add_windows_test(pinned_hashes python3 -B ../bench/pinned.py ${emulated})
add_windows_test(same_bytes python3 -B same_bytes.py $<TARGET_FILE:shapekit_tool> ${emulated})
