graft_builtin_module(audio PACKAGES sdl2 SDL2_mixer)

# SDL_mixer may bring GLib and OpenMP, which are not made to be unloaded, as listing modules would.
if(TARGET audio_module)
    target_link_options(audio_module PRIVATE "$<$<PLATFORM_ID:Linux>:LINKER:-z,nodelete>")
endif()
