# Defines graft::meshoptimizer, if that is there in a version that has glTF's filters. It has no
# pkg-config file, and its header is the one place where every distribution gives its version.
set(GRAFT_MESHOPTIMIZER_OLDEST 0.18)
find_path(GRAFT_MESHOPTIMIZER_INCLUDE_DIR meshoptimizer.h)
find_library(GRAFT_MESHOPTIMIZER_LIBRARY meshoptimizer)
if(NOT GRAFT_MESHOPTIMIZER_INCLUDE_DIR OR NOT GRAFT_MESHOPTIMIZER_LIBRARY)
    return()
endif()
file(STRINGS ${GRAFT_MESHOPTIMIZER_INCLUDE_DIR}/meshoptimizer.h line
    REGEX "^#define MESHOPTIMIZER_VERSION ")
string(REGEX MATCH "[0-9]+" number "${line}") # 180 is 0.18
math(EXPR major "0${number} / 1000")
math(EXPR minor "0${number} % 1000 / 10")
if(${major}.${minor} VERSION_LESS GRAFT_MESHOPTIMIZER_OLDEST)
    return()
endif()
add_library(graft_meshoptimizer INTERFACE)
target_include_directories(graft_meshoptimizer SYSTEM INTERFACE ${GRAFT_MESHOPTIMIZER_INCLUDE_DIR})
target_link_libraries(graft_meshoptimizer INTERFACE ${GRAFT_MESHOPTIMIZER_LIBRARY})
add_library(graft::meshoptimizer ALIAS graft_meshoptimizer)
