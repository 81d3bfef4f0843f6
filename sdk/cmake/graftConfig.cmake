# find_package(graft) gives graft_add_module(), the headers as graft::sdk, graft::runtime for
# programs that embed the engine, and the command as graft::command.
include("${CMAKE_CURRENT_LIST_DIR}/graftTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/graftModule.cmake")
