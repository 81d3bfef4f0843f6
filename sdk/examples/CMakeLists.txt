# Each example is a project of its own, which `graft run` builds. They and the template are also
# compiled here, so that the project's warnings and linters cover them.
file(GLOB sources CONFIGURE_DEPENDS */*.c ../templates/*/src/*.c)
add_library(examples OBJECT ${sources})
target_link_libraries(examples PRIVATE graft::sdk)
