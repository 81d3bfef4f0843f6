graft_builtin_module(image)
target_link_libraries(image_module PRIVATE graft::stb)
