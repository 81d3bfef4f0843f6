# find_package(graft) gives graft_add_module() and its kin, the headers as graft::sdk,
# graft::runtime for programs that embed the engine, graft::testing, and the command as graft::command.
include("${CMAKE_CURRENT_LIST_DIR}/graftTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/graftModule.cmake")
