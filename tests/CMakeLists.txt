# Every unit/*_test.c and system/*_test.c is one cmocka program and one ctest test. A line
# "// Labels: a b" in it gives its ctest labels; those labelled `threaded` also run under TSan.
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC graft::runtime PkgConfig::cmocka PkgConfig::stb
    Threads::Threads)
target_compile_definitions(test_support PUBLIC _GNU_SOURCE
    TEST_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    TEST_BINARY_DIR="${PROJECT_BINARY_DIR}"
    TEST_MODULE_DIR="${PROJECT_BINARY_DIR}/${GRAFT_MODULE_DIR}"
    TEST_FIXTURE_DIR="${CMAKE_CURRENT_BINARY_DIR}/fixtures")

add_subdirectory(fixtures)

# ASan guesses the bounds of a loaded library's thread-locals from their address. Now and then it
# guesses wrongly, and the leak check crashes; without the guess it still scans them.
set(environment
    "ASAN_OPTIONS=allocator_may_return_null=1:intercept_tls_get_addr=0"
    "LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/leaks.supp:print_suppressions=0"
    "TSAN_OPTIONS=halt_on_error=1:allocator_may_return_null=1"
    "UBSAN_OPTIONS=print_stacktrace=1")

file(GLOB tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} unit/*_test.c system/*_test.c)
foreach(source IN LISTS tests)
    string(REGEX REPLACE "^(.*)/(.*)_test.c$" "\\1_\\2" name ${source})
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE test_support)
    add_dependencies(${name} graft graft_modules test_fixtures)
    add_test(NAME ${name} COMMAND ${name})
    file(STRINGS ${source} labels REGEX "^// Labels: ")
    string(REPLACE "// Labels: " "" labels "${labels}")
    separate_arguments(labels)
    set_tests_properties(${name} PROPERTIES
        LABELS "${labels}" ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77 TIMEOUT 300)
endforeach()

add_dependencies(unit_determinism shifted_modules)
add_dependencies(system_window shifted_modules)

add_subdirectory(bench)
