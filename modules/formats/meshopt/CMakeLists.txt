if(NOT TARGET graft::meshoptimizer)
    message(WARNING
        "The meshopt module is left out: it needs meshoptimizer>=${GRAFT_MESHOPTIMIZER_OLDEST}")
    return()
endif()
graft_builtin_module(meshopt)
target_link_libraries(meshopt_module PRIVATE graft::meshoptimizer)
graft_provide_static_licences(meshopt ${GRAFT_MESHOPTIMIZER_LIBRARY})
