# libgraft: the runtime.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/platform/(posix|windows)/[^/]*$")
file(GLOB system_sources CONFIGURE_DEPENDS platform/${GRAFT_SYSTEM}/*.c)
add_library(graft_runtime SHARED ${sources} ${system_sources})
add_library(graft::runtime ALIAS graft_runtime)
set_target_properties(graft_runtime PROPERTIES
    OUTPUT_NAME graft
    EXPORT_NAME runtime
    SOVERSION ${PROJECT_VERSION_MAJOR}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR}$<0:>
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR}$<0:>
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR}$<0:>)
target_include_directories(graft_runtime
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(graft_runtime PUBLIC graft_sdk)

if(WIN32)
    set(home ${CMAKE_INSTALL_BINDIR})
    set(system_definitions _WIN32_WINNT=0x0A00)
    set_target_properties(graft_runtime PROPERTIES PREFIX lib PDB_NAME libgraft)
    target_link_libraries(graft_runtime PRIVATE bcrypt shell32 user32)
    # MinGW's thread-locals would otherwise bring two DLLs of the compiler's along.
    target_link_options(graft_runtime PRIVATE $<$<BOOL:${MINGW}>:-static>)
else()
    set(home ${CMAKE_INSTALL_LIBDIR})
    set(system_definitions _GNU_SOURCE)
    target_link_libraries(graft_runtime PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
    # A module that was linked without -lm then still finds what the SDK's mathematics calls.
    target_link_options(graft_runtime PRIVATE
        "$<$<PLATFORM_ID:Linux>:LINKER:--push-state,--no-as-needed,-lm,--pop-state>")
endif()
set_source_files_properties(${system_sources} PROPERTIES COMPILE_DEFINITIONS ${system_definitions})

file(RELATIVE_PATH to_data /${home} /${GRAFT_DATA_DIR})
file(RELATIVE_PATH to_libraries /${home} /${CMAKE_INSTALL_LIBDIR})
target_compile_definitions(graft_runtime PRIVATE GFT_BUILDING_RUNTIME
    GRAFT_VERSION="${PROJECT_VERSION}" GRAFT_RUNTIME_TO_DATA="${to_data}"
    GRAFT_RUNTIME_TO_LIBRARIES="${to_libraries}")

# <graft/testing.h> waits on the runtime's own clock and news, so its code is in the same library.
add_library(graft_testing INTERFACE)
add_library(graft::testing ALIAS graft_testing)
set_target_properties(graft_testing PROPERTIES EXPORT_NAME testing)
target_link_libraries(graft_testing INTERFACE graft_runtime)
if(GRAFT_SANITIZE)
    # A sanitizer's library must be the program's own.
    target_link_options(graft_testing INTERFACE -fsanitize=${GRAFT_SANITIZE})
endif()

install(TARGETS graft_runtime graft_testing EXPORT graftTargets)
install(DIRECTORY include/graft TYPE INCLUDE)
