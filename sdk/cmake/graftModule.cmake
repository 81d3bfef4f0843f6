include("${CMAKE_CURRENT_LIST_DIR}/graftDevelopment.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/graftProject.cmake")

# Gives a target the folders of headers that the set and its bases offer. The builder passes them as
# GRAFT_HEADERS. Without that, as in an IDE, they are those of the project's graft.json.
function(_graft_use_headers target)
    set(set_file "${CMAKE_SOURCE_DIR}/graft.json")
    get_target_property(is_imported graft::sdk IMPORTED)
    if(NOT DEFINED GRAFT_HEADERS AND is_imported AND EXISTS "${set_file}" AND NOT CMAKE_CROSSCOMPILING)
        get_target_property(command graft::command LOCATION)
        execute_process(COMMAND "${command}" list --headers "${set_file}"
            OUTPUT_VARIABLE GRAFT_HEADERS OUTPUT_STRIP_TRAILING_WHITESPACE)
        string(REPLACE "\n" ";" GRAFT_HEADERS "${GRAFT_HEADERS}")
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${set_file}")
    endif()
    target_include_directories(${target} PRIVATE ${GRAFT_HEADERS})
    if(GRAFT_HEADERS_VERSION) # so that all is compiled again when that changes
        target_compile_definitions(${target} PRIVATE GFT_HEADERS_VERSION=${GRAFT_HEADERS_VERSION})
    endif()
endfunction()

# graft_add_module(NAME SOURCE... [TARGET name] [FOLDER path])
#
# Builds the module NAME as the library NAME.so (NAME.dll on Windows), in FOLDER, which by default
# is the current binary folder. The CMake target is called NAME too, unless TARGET says otherwise.
macro(graft_add_module)
    _graft_enable_languages(${ARGV})
    _graft_add_module(${ARGV})
endmacro()

# A language cannot be enabled within a function.
macro(_graft_enable_languages)
    if(NOT CMAKE_CXX_COMPILER_LOADED AND "${ARGV};" MATCHES "[.](cpp|cxx|cc);")
        enable_language(CXX)
    endif()
endmacro()

function(_graft_add_module name)
    cmake_parse_arguments(PARSE_ARGV 1 module "" "TARGET;FOLDER" "")
    if(NOT module_TARGET)
        set(module_TARGET ${name})
    endif()
    if(NOT module_FOLDER)
        set(module_FOLDER "${CMAKE_CURRENT_BINARY_DIR}")
    endif()
    add_library(${module_TARGET} MODULE ${module_UNPARSED_ARGUMENTS})
    target_link_libraries(${module_TARGET} PRIVATE graft::sdk)
    set_target_properties(${module_TARGET} PROPERTIES
        PREFIX ""
        OUTPUT_NAME ${name}
        LIBRARY_OUTPUT_DIRECTORY "${module_FOLDER}$<0:>"
        C_VISIBILITY_PRESET hidden
        CXX_VISIBILITY_PRESET hidden
        CXX_STANDARD 20)
    # Mistakes should fail the build, not the run: a misspelt function, a pointer to the wrong
    # component, a symbol that nothing defines.
    set(errors -Werror=implicit-function-declaration -Werror=incompatible-pointer-types
        -Werror=int-conversion)
    target_compile_options(${module_TARGET} PRIVATE
        "$<$<COMPILE_LANG_AND_ID:C,GNU,Clang>:${errors}>")
    # Clang leaves a sanitizer's symbols for the program to define.
    get_directory_property(options COMPILE_OPTIONS)
    if(NOT GRAFT_ASAN AND NOT "${CMAKE_C_COMPILER_ID} ${CMAKE_C_FLAGS} ${options}" MATCHES "^Clang .*-fsanitize")
        target_link_options(${module_TARGET} PRIVATE "$<$<PLATFORM_ID:Linux>:LINKER:-z,defs>")
    endif()
    # Graft's own modules are built as its build type says.
    get_target_property(is_imported graft::sdk IMPORTED)
    string(FIND "${CMAKE_CURRENT_SOURCE_DIR}" "${graft_SOURCE_DIR}/" graft_at)
    if(is_imported OR NOT graft_at EQUAL 0)
        _graft_use_headers(${module_TARGET})
        set_property(GLOBAL APPEND PROPERTY GRAFT_MODULES ${module_TARGET})
        cmake_language(EVAL CODE
            "cmake_language(DEFER CALL _graft_set_up_development [[${module_TARGET}]])")
    endif()
endfunction()
