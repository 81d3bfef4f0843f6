graft_builtin_module(audio PACKAGES sdl2>=2.0.22 sndfile>=1.0.31)

if(TARGET audio_module)
    # For dladdr. It is a target so that the tests' second build of the module gets it too.
    add_library(audio_dladdr INTERFACE)
    target_compile_definitions(audio_dladdr INTERFACE _GNU_SOURCE)
    target_link_libraries(audio_dladdr INTERFACE ${CMAKE_DL_LIBS})
    target_link_libraries(audio_module PRIVATE audio_dladdr)
endif()
