# Each example is a project of its own, which `graft run` builds. They and the templates are also
# compiled here, so that the project's warnings and linters cover them.
file(GLOB sources CONFIGURE_DEPENDS */*.c ../templates/*/src/*.c ../templates/*/tests/*.c)
add_library(examples OBJECT ${sources})
target_link_libraries(examples PRIVATE graft::testing)
target_include_directories(examples PRIVATE ../templates/module/include)
