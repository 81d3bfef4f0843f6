# The Debug build of a user's module, which is what `graft run` makes. It is lightly optimised, so
# that a game runs nearly as it will ship, and <graft/graft.h> is precompiled to pay for that.
option(GRAFT_OPTIMISE "Optimise modules lightly in Debug builds; turn it off for a debugger" ON)
option(GRAFT_ASAN "Build modules with AddressSanitizer, for `graft run --sanitize`" OFF)

# A level in the project's own flags or options wins.
function(_graft_optimise target language)
    set(flags "${CMAKE_${language}_FLAGS} ${CMAKE_${language}_FLAGS_DEBUG}")
    # A null pointer, a runaway recursion and an endless loop must fail as they are written, for
    # the runtime to report and recover from.
    set(options -O1 -ftree-vectorize -fno-optimize-sibling-calls)
    if(CMAKE_${language}_COMPILER_ID STREQUAL "MSVC"
       OR CMAKE_${language}_COMPILER_FRONTEND_VARIANT STREQUAL "MSVC")
        # Run-time checks cannot be combined with optimisation, and /Od is the default anyway.
        string(REGEX REPLACE "[/-](Od|Ob0|RTC[1csu]+)" "" debug "${CMAKE_${language}_FLAGS_DEBUG}")
        set(CMAKE_${language}_FLAGS_DEBUG "${debug}" PARENT_SCOPE)
        set(flags "${CMAKE_${language}_FLAGS} ${debug}")
        set(options /O2 /Ob1)
    elseif(CMAKE_${language}_COMPILER_ID STREQUAL "Clang")
        list(APPEND options -fno-delete-null-pointer-checks)
        if(CMAKE_${language}_COMPILER_VERSION VERSION_GREATER_EQUAL 12)
            list(APPEND options -fno-finite-loops)
        endif()
    elseif(CMAKE_${language}_COMPILER_ID STREQUAL "GNU")
        list(APPEND options -pipe)
    else()
        return()
    endif()
    if(NOT " ${flags}" MATCHES " [/-](O|RTC)")
        target_compile_options(${target} BEFORE PRIVATE
            "$<$<AND:$<CONFIG:Debug>,$<COMPILE_LANGUAGE:${language}>>:${options}>")
    endif()
endfunction()

# An index outside its array would spoil the fields beside it in silence. A trap needs no library,
# and the runtime reports it with its line. A project with sanitizers of its own keeps their reports.
function(_graft_check_bounds target language)
    get_target_property(own ${target} COMPILE_OPTIONS)
    if("${CMAKE_${language}_FLAGS} ${CMAKE_${language}_FLAGS_DEBUG} ${own}" MATCHES "sanitize"
       OR CMAKE_${language}_COMPILER_FRONTEND_VARIANT STREQUAL "MSVC")
        return()
    elseif(CMAKE_${language}_COMPILER_ID STREQUAL "Clang")
        set(options -fsanitize=array-bounds -fsanitize-trap=array-bounds)
    elseif(CMAKE_${language}_COMPILER_ID STREQUAL "GNU")
        set(options -fsanitize=bounds -fsanitize-undefined-trap-on-error)
    else()
        return()
    endif()
    target_compile_options(${target} BEFORE PRIVATE
        "$<$<AND:$<CONFIG:Debug>,$<COMPILE_LANGUAGE:${language}>>:${options}>")
endfunction()

# An optimised build has debug data too, by which the runtime names the line of a fault and notices
# that a foreign struct has changed. A bundle is stripped of it. The sanitizer's library is left
# for the process to bring.
function(_graft_instrument target language)
    if(CMAKE_${language}_COMPILER_ID MATCHES "^(GNU|Clang)$"
       AND NOT CMAKE_${language}_COMPILER_FRONTEND_VARIANT STREQUAL "MSVC")
        set(options "$<$<CONFIG:Release>:-g>")
        if(GRAFT_ASAN)
            list(APPEND options -fsanitize=address -fno-omit-frame-pointer)
        endif()
        target_compile_options(${target} BEFORE PRIVATE "$<$<COMPILE_LANGUAGE:${language}>:${options}>")
    endif()
endfunction()

# Whether a source in this language includes the whole SDK, and all share the target's flags.
function(_graft_can_precompile target language result)
    set(${result} FALSE PARENT_SCOPE)
    get_target_property(sources ${target} SOURCES)
    set(includes_sdk FALSE)
    foreach(source IN LISTS sources)
        get_filename_component(path "${source}" ABSOLUTE)
        string(REGEX REPLACE "^.*\\." "" extension "${source}")
        if(NOT extension IN_LIST CMAKE_${language}_SOURCE_FILE_EXTENSIONS OR NOT EXISTS "${path}")
            continue()
        endif()
        foreach(property COMPILE_DEFINITIONS COMPILE_FLAGS COMPILE_OPTIONS INCLUDE_DIRECTORIES)
            get_source_file_property(own "${source}" ${property})
            if(own)
                return()
            endif()
        endforeach()
        file(STRINGS "${path}" line REGEX "^#include <graft/graft\\.h>" LIMIT_COUNT 1)
        if(line)
            set(includes_sdk TRUE)
        endif()
    endforeach()
    set(${result} ${includes_sdk} PARENT_SCOPE)
endfunction()

# An object library whose one object is the header `source`, precompiled with the target's flags.
function(_graft_add_header_target name target language source header_language)
    add_library(${name} OBJECT EXCLUDE_FROM_ALL "${source}")
    target_link_libraries(${name} PRIVATE graft::sdk)
    set_source_files_properties("${source}" PROPERTIES COMPILE_OPTIONS "-x;${header_language};-w")
    foreach(property COMPILE_FLAGS INTERPROCEDURAL_OPTIMIZATION VISIBILITY_INLINES_HIDDEN
            ${language}_EXTENSIONS ${language}_STANDARD ${language}_VISIBILITY_PRESET)
        get_property(value TARGET ${target} PROPERTY ${property})
        set_property(TARGET ${name} PROPERTY ${property} ${value})
    endforeach()
    set_target_properties(${name} PROPERTIES
        COMPILE_DEFINITIONS "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>"
        COMPILE_FEATURES "$<TARGET_PROPERTY:${target},COMPILE_FEATURES>"
        COMPILE_OPTIONS "$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>"
        INCLUDE_DIRECTORIES
            "$<FILTER:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,EXCLUDE,/precompiled-sdk/>"
        EXPORT_COMPILE_COMMANDS OFF
        POSITION_INDEPENDENT_CODE ON
        UNITY_BUILD OFF)
endfunction()

# CMake's own precompiled headers are forced on every source, ahead of its first line, which would
# change what it means. This one stands in only for an #include that would have had the same effect.
# GCC makes sure of that itself, and for Clang a launcher does.
function(_graft_precompile target language)
    set(name ${target}_precompiled_${language})
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/precompiled-sdk/${target}-${language}")
    set(source "${folder}/sdk.c")
    set(header_language c-header)
    if(language STREQUAL "CXX")
        set(source "${folder}/sdk.cpp")
        set(header_language c++-header)
    endif()
    if(CMAKE_${language}_COMPILER_ID STREQUAL "GNU")
        set(header "${folder}/graft/graft.h.gch")
        file(CONFIGURE OUTPUT "${source}" CONTENT "#include <graft/graft.h>\n")
        # GCC opens the header beside it for a second #include, or if the first cannot use it.
        file(CONFIGURE OUTPUT "${folder}/graft/graft.h"
            CONTENT "#pragma GCC system_header\n#include_next <graft/graft.h>\n")
        set(in_language "$<COMPILE_LANGUAGE:${language}>")
        target_include_directories(${target} BEFORE PRIVATE "$<${in_language}:${folder}>")
    elseif(CMAKE_${language}_COMPILER_ID STREQUAL "Clang" AND CMAKE_SYSTEM_NAME STREQUAL "Linux"
           AND CMAKE_HOST_UNIX)
        set(header "${folder}/sdk.pch")
        file(CONFIGURE OUTPUT "${source}"
            CONTENT "#define GFT_PRECOMPILED_BY_CLANG\n#include <graft/graft.h>\n")
        get_property(launcher TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER)
        set_property(TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER
            sh "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/graftClang.sh" "${header}" ${launcher})
    else()
        return()
    endif()
    _graft_add_header_target(${name}_object ${target} ${language} "${source}" ${header_language})
    add_custom_command(OUTPUT "${header}"
        COMMAND "${CMAKE_COMMAND}" -E copy "$<TARGET_OBJECTS:${name}_object>" "${header}"
        DEPENDS ${name}_object "$<TARGET_OBJECTS:${name}_object>"
        VERBATIM)
    add_custom_target(${name} DEPENDS "${header}")
    add_dependencies(${target} ${name})
endfunction()

# Runs when the target's folder has been read, and so sees all its sources and flags.
function(_graft_set_up_development target)
    get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
    list(FILTER languages INCLUDE REGEX "^(C|CXX)$")
    get_target_property(own_headers ${target} PRECOMPILE_HEADERS)
    string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
    foreach(language IN LISTS languages)
        if(GRAFT_OPTIMISE)
            _graft_optimise(${target} ${language})
            set(CMAKE_${language}_FLAGS_DEBUG "${CMAKE_${language}_FLAGS_DEBUG}" PARENT_SCOPE)
        endif()
        _graft_check_bounds(${target} ${language})
        _graft_instrument(${target} ${language})
        _graft_can_precompile(${target} ${language} can_precompile)
        if(can_precompile AND NOT own_headers AND type STREQUAL "DEBUG"
           AND NOT CMAKE_CONFIGURATION_TYPES)
            _graft_precompile(${target} ${language})
        endif()
    endforeach()
endfunction()
