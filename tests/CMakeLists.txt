# Every unit/*_test.c and system/*_test.c is one cmocka program and one ctest test. A line
# "// Labels: a b" in it gives its ctest labels, some of which say where it is built:
#
#   threaded      also under TSan                only-linux    in no cross build, nor on Windows
#   arm64         also in the ARM64 build        only-windows  on Windows alone
#   needs-MODULE  only where that module is      only-cross    in cross builds alone
#   install       builds Graft afresh            only-plain    not under sanitizers
#
# A line "// Shifted: a b" names the modules that it needs a second build of; see fixtures/.
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support CONFIGURE_DEPENDS support/*.c support/${GRAFT_SYSTEM}/*.c)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC graft::testing PkgConfig::cmocka graft::stb
    Threads::Threads)
target_include_directories(test_support PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
if(CMAKE_CROSSCOMPILING AND WIN32)
    set(drive Z:) # where Wine has this machine's files
    target_link_options(test_support PUBLIC -static)
elseif(CMAKE_CROSSCOMPILING)
    list(GET CMAKE_CROSSCOMPILING_EMULATOR 0 emulator)
endif()
target_compile_definitions(test_support PUBLIC _GNU_SOURCE
    DOT_LIBRARY="${CMAKE_SHARED_MODULE_SUFFIX}" DOT_PROGRAM="${CMAKE_EXECUTABLE_SUFFIX}"
    TEST_ON_WINDOWS=$<BOOL:${WIN32}> TEST_DRIVE="${drive}" TEST_EMULATOR="${emulator}"
    TEST_SOURCE_DIR="${drive}${PROJECT_SOURCE_DIR}"
    TEST_BINARY_DIR="${drive}${PROJECT_BINARY_DIR}"
    TEST_MODULE_DIR="${drive}${PROJECT_BINARY_DIR}/${GRAFT_MODULE_DIR}"
    TEST_FIXTURE_DIR="${drive}${CMAKE_CURRENT_BINARY_DIR}/fixtures")

# Sets `result` to the words on a source file's line "// KEY: a b".
function(words_after key source result)
    file(STRINGS ${source} line REGEX "^// ${key}: ")
    string(REPLACE "// ${key}: " "" line "${line}")
    separate_arguments(line)
    set(${result} "${line}" PARENT_SCOPE)
endfunction()

add_subdirectory(fixtures)

# ASan guesses the bounds of a loaded library's thread-locals from their address. Now and then it
# guesses wrongly, and the leak check crashes; without the guess it still scans them.
set(environment
    "ASAN_OPTIONS=allocator_may_return_null=1:intercept_tls_get_addr=0"
    "LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/leaks.supp:print_suppressions=0"
    "TSAN_OPTIONS=halt_on_error=1:allocator_may_return_null=1"
    "UBSAN_OPTIONS=print_stacktrace=1")
if(GRAFT_SANITIZE STREQUAL "thread")
    # Mesa is not instrumented, so TSan misreads how its own threads meet.
    list(APPEND environment LP_NUM_THREADS=0 MESA_SHADER_CACHE_DISABLE=true)
endif()
if(CMAKE_CROSSCOMPILING)
    include(cross.cmake)
elseif(WIN32)
    string(REPLACE ";" "\\;" path "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR};$ENV{PATH}")
    list(APPEND environment "PATH=${path}")
endif()

# Sets `belongs` to whether a test with these labels is part of this build.
function(check_labels labels)
    set(belongs ON)
    foreach(label IN LISTS labels)
        string(REGEX REPLACE "^needs-(.*)" "\\1_module" needed ${label})
        if(NOT needed STREQUAL label AND NOT TARGET ${needed})
            message(WARNING "The test ${name} is left out: it ${label}")
            set(belongs OFF)
        endif()
    endforeach()
    if(("only-linux" IN_LIST labels AND (WIN32 OR CMAKE_CROSSCOMPILING))
        OR ("only-windows" IN_LIST labels AND NOT WIN32)
        OR ("only-cross" IN_LIST labels AND NOT CMAKE_CROSSCOMPILING)
        OR ("only-plain" IN_LIST labels AND GRAFT_SANITIZE)
        OR (NOT "threaded" IN_LIST labels AND GRAFT_SANITIZE STREQUAL "thread")
        OR (NOT "arm64" IN_LIST labels AND emulator))
        set(belongs OFF)
    endif()
    set(belongs ${belongs} PARENT_SCOPE)
endfunction()

file(GLOB tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} unit/*_test.c system/*_test.c)
foreach(source IN LISTS tests)
    string(REGEX REPLACE "^(.*)/(.*)_test.c$" "\\1_\\2" name ${source})
    words_after(Labels ${source} labels)
    check_labels("${labels}")
    if(NOT belongs)
        continue()
    endif()
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE test_support)
    add_dependencies(${name} graft graft_modules test_fixtures)
    words_after(Shifted ${source} shifted)
    foreach(module IN LISTS shifted)
        add_dependencies(${name} shifted_${module})
    endforeach()
    if(CMAKE_CROSSCOMPILING_EMULATOR STREQUAL "wine")
        add_test(NAME ${name} COMMAND ${PROJECT_SOURCE_DIR}/cmake/cross/wine_test $<TARGET_FILE:${name}>)
    else()
        add_test(NAME ${name} COMMAND ${name})
    endif()
    set_tests_properties(${name} PROPERTIES
        LABELS "${labels}" ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77
        TIMEOUT 900) # only to end a hang: a busy machine takes 300 s over the longest
    if("install" IN_LIST labels) # it starts first, and may take longer
        set_tests_properties(${name} PROPERTIES COST 1000 TIMEOUT 1200)
    endif()
endforeach()

if(NOT WIN32 AND NOT CMAKE_CROSSCOMPILING AND NOT GRAFT_SANITIZE STREQUAL "thread")
    add_subdirectory(bench)
    add_subdirectory(fuzz)
endif()
