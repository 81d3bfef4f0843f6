# Each example is a project of its own, which `graft run` builds. They and the template are also
# compiled here, so that the project's warnings and linters cover them.
file(GLOB sources CONFIGURE_DEPENDS */*.c ../template/src/*.c)
foreach(source IN LISTS sources)
    get_filename_component(name ${source} NAME_WE)
    graft_add_module(${name} ${source} TARGET example_${name})
endforeach()
