# Defines graft::stb, for stb_image and stb_image_write. Debian has them as a library. Where they
# come as headers alone, the library is built here.
find_library(GRAFT_STB_LIBRARY stb)
if(GRAFT_STB_LIBRARY)
    add_library(graft_stb INTERFACE)
    target_link_libraries(graft_stb INTERFACE ${GRAFT_STB_LIBRARY})
else()
    file(CONFIGURE OUTPUT stb.c CONTENT [[
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image.h>
#include <stb_image_write.h>
]])
    if(WIN32) # where each load of a module with thread-locals would use up a slot for them
        add_library(graft_stb SHARED ${PROJECT_BINARY_DIR}/stb.c)
        target_link_options(graft_stb PRIVATE
            "$<$<BOOL:${MINGW}>:-static;LINKER:--exclude-libs,ALL>")
        install(TARGETS graft_stb RUNTIME)
    else()
        add_library(graft_stb STATIC ${PROJECT_BINARY_DIR}/stb.c)
    endif()
    target_include_directories(graft_stb SYSTEM PRIVATE ${GRAFT_STB_INCLUDE_DIR})
    set_target_properties(graft_stb PROPERTIES
        OUTPUT_NAME stb
        COMPILE_OPTIONS "" # our warnings are for our code
        EXPORT_COMPILE_COMMANDS OFF
        POSITION_INDEPENDENT_CODE ON
        WINDOWS_EXPORT_ALL_SYMBOLS ON
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR}$<0:>)
endif()
target_include_directories(graft_stb SYSTEM INTERFACE ${GRAFT_STB_INCLUDE_DIR})
add_library(graft::stb ALIAS graft_stb)
