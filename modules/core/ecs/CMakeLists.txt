graft_builtin_module(ecs)

# GCC would carry each handle's two halves through a vector register, which slows every lookup.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    target_compile_options(ecs_module PRIVATE -fno-tree-vectorize)
endif()
