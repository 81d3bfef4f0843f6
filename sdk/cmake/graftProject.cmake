# What a project has beside its modules: schemas, tests, and a way to be installed. Call these after
# graft_add_module, in the folder of graft.json.

# graft_add_schemas()
#
# Has each development build renew the JSON Schemas of the set's files, in `schemas` within the
# build folder. They are only for text editors, so a failure does not fail the build.
function(graft_add_schemas)
    if(CMAKE_CROSSCOMPILING OR GRAFT_ASAN OR CMAKE_BUILD_TYPE MATCHES "Rel")
        return()
    endif()
    get_property(modules GLOBAL PROPERTY GRAFT_MODULES)
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/schemas")
    add_custom_command(OUTPUT "${folder}/set.schema.json"
        COMMAND graft::command schema --build-step "${CMAKE_CURRENT_SOURCE_DIR}/graft.json" "${folder}"
            || "${CMAKE_COMMAND}" -E true
        DEPENDS ${modules}
        DEPFILE "${folder}/schemas.d"
        VERBATIM)
    add_custom_target(graft_schemas ALL DEPENDS "${folder}/set.schema.json")
endfunction()

# graft_add_test(NAME SOURCE...)
#
# Adds a program that is linked with graft::testing, as a test that runs in the source folder. It is
# built when ctest runs, and so adds nothing to the wait after a save.
macro(graft_add_test)
    enable_testing()
    _graft_enable_languages(${ARGV})
    _graft_add_test(${ARGV})
endmacro()

function(_graft_add_test name)
    add_executable(${name} EXCLUDE_FROM_ALL ${ARGN})
    target_link_libraries(${name} PRIVATE graft::testing)
    _graft_use_headers(${name})
    # It tests the kind of build that it is itself.
    target_compile_definitions(${name} PRIVATE "$<$<CONFIG:Release>:GFT_TEST_RELEASE>")
    if(GRAFT_ASAN)
        target_compile_definitions(${name} PRIVATE GFT_TEST_SANITIZE)
        target_compile_options(${name} PRIVATE -fsanitize=address)
        target_link_options(${name} PRIVATE -fsanitize=address)
    endif()
    set_target_properties(${name} PROPERTIES CXX_STANDARD 20)
    add_test(NAME build_${name}
        COMMAND "${CMAKE_COMMAND}" --build "${CMAKE_BINARY_DIR}" --target ${name} --config "$<CONFIG>")
    add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
    # A test that starts the set builds in the same folder.
    set_tests_properties(build_${name} PROPERTIES FIXTURES_SETUP ${name} RUN_SERIAL ON)
    set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED ${name})
    if(WIN32)
        string(REPLACE ";" "\\;" path "$<TARGET_FILE_DIR:graft::runtime>;$ENV{PATH}")
        set_tests_properties(${name} PROPERTIES ENVIRONMENT "PATH=${path}")
    endif()
endfunction()

# graft_install(NAME PATH...)
#
# Has `cmake --install` write the project, prebuilt, where a set finds it as "NAME": its modules, its
# graft.json, and these files and folders.
function(graft_install name)
    get_target_property(libraries graft::sdk GRAFT_LIBDIR)
    set(destination "${libraries}/graft/packages/${name}")
    get_property(modules GLOBAL PROPERTY GRAFT_MODULES)
    install(TARGETS ${modules} LIBRARY DESTINATION "${destination}/build")
    foreach(path IN ITEMS graft.json ${ARGN})
        get_filename_component(within "${path}" DIRECTORY)
        if(IS_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/${path}")
            install(DIRECTORY "${path}" DESTINATION "${destination}/${within}")
        else()
            install(FILES "${path}" DESTINATION "${destination}/${within}")
        endif()
    endforeach()
endfunction()
