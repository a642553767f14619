# shapekit_add_shapes(<target> SOURCES <file>... [OUTPUT_DIRECTORY <folder>] [STRICT] [FIX]
#                     [OPTIONS <flag>...] [VALIDATE_OPTIONS <flag>...] [CONVERT_OPTIONS <flag>...])
#
# Adds a target, built by default, that validates each file, of any format that
# shapekit reads, and compiles it to .shapeb.
# shapekit-builds(7) describes it.

cmake_policy(PUSH)
cmake_policy(VERSION 3.21...3.25)

# Gives those of convert's flags that say which shapes a file has, so that the same are validated.
function(_shapekit_import_flags result)
    set(valued "tolerance|thickness|layer|class|property|values|level|grid|origin")
    set(flags "")
    set(takes_value FALSE)
    foreach(word IN LISTS ARGN)
        if(takes_value OR word MATCHES "^--(solid$|(${valued})(=|$))")
            list(APPEND flags "${word}")
        endif()
        set(takes_value FALSE)
        if(word MATCHES "^--(${valued})$")
            set(takes_value TRUE)
        endif()
    endforeach()
    set(${result} "${flags}" PARENT_SCOPE)
endfunction()

function(shapekit_add_shapes target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "STRICT;FIX" OUTPUT_DIRECTORY
                          "SOURCES;OPTIONS;VALIDATE_OPTIONS;CONVERT_OPTIONS")
    if(DEFINED arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "shapekit_add_shapes: '${arg_UNPARSED_ARGUMENTS}' follows no keyword")
    elseif(NOT DEFINED arg_SOURCES)
        message(FATAL_ERROR "shapekit_add_shapes: give the shape files after SOURCES")
    elseif(arg_STRICT AND arg_FIX)
        message(FATAL_ERROR "shapekit_add_shapes: FIX does not validate, so it cannot be STRICT")
    endif()
    set(tool shapekit::tool)
    if(SHAPEKIT_EXECUTABLE)
        set(tool "${SHAPEKIT_EXECUTABLE}")
    endif()
    get_filename_component(folder "${CMAKE_CURRENT_BINARY_DIR}" ABSOLUTE)
    if(DEFINED arg_OUTPUT_DIRECTORY)
        get_filename_component(folder "${arg_OUTPUT_DIRECTORY}" ABSOLUTE BASE_DIR "${folder}")
    endif()
    set(notes "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.shapekit")

    _shapekit_import_flags(import_flags ${arg_CONVERT_OPTIONS})

    set(outputs "")
    foreach(source IN LISTS arg_SOURCES)
        get_filename_component(source "${source}" ABSOLUTE)
        file(RELATIVE_PATH name "${CMAKE_CURRENT_SOURCE_DIR}" "${source}")
        string(REGEX REPLACE "^\\.\\./(.*/)?" "" name "${name}")
        string(REGEX REPLACE "(\\.shape)?\\.[^./]*$" "" stem "${name}")
        set(output "${folder}/${stem}.shapeb")
        if(output IN_LIST outputs OR output STREQUAL source)
            message(FATAL_ERROR "shapekit_add_shapes: ${source} would overwrite ${output}")
        endif()
        list(APPEND outputs "${output}")

        get_filename_component(output_folder "${output}" DIRECTORY)
        # The depfile names the output as it is given, and the build folder's name may not fit there.
        set(given "${output}")
        cmake_path(IS_PREFIX CMAKE_CURRENT_BINARY_DIR "${output}" is_below)
        if(is_below)
            file(RELATIVE_PATH given "${CMAKE_CURRENT_BINARY_DIR}" "${output}")
            string(PREPEND given "./")
        endif()
        string(MD5 note "${output}")
        set(validate COMMAND ${tool} validate "${source}" ${arg_OPTIONS} ${import_flags}
                     ${arg_VALIDATE_OPTIONS})
        set(fix "")
        if(arg_STRICT)
            list(APPEND validate --strict)
        elseif(arg_FIX)
            set(validate "")
            set(fix --fix)
        endif()
        add_custom_command(
            OUTPUT "${output}"
            COMMAND "${CMAKE_COMMAND}" -E make_directory "${output_folder}" "${notes}"
            ${validate}
            COMMAND ${tool} convert "${source}" -o "${given}" --depfile "${notes}/${note}.d"
                    ${fix} ${arg_OPTIONS} ${arg_CONVERT_OPTIONS}
            DEPENDS "${source}" ${tool}
            DEPFILE "${notes}/${note}.d"
            COMMENT "Compiling shapes ${name}"
            VERBATIM)
    endforeach()
    add_custom_target(${target} ALL DEPENDS ${outputs})
    set_target_properties(${target} PROPERTIES SHAPEKIT_OUTPUTS "${outputs}")
endfunction()

cmake_policy(POP)
