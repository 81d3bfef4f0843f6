if(NOT TARGET graft::draco)
    message(WARNING
        "The draco module is left out: it needs draco>=${GRAFT_DRACO_OLDEST} and a C++ compiler")
    return()
endif()
graft_builtin_module(draco)
target_sources(draco_module PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/decoder.cpp)
target_link_libraries(draco_module PRIVATE graft::draco)
graft_provide_static_licences(draco ${GRAFT_DRACO_LINK_LIBRARIES})
