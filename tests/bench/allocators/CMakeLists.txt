# What the memory rows share, and graft-bench-allocators. Neither peer may become the process's
# malloc: mimalloc is loaded privately, and jemalloc, which cannot be, is linked after the C library.
find_library(GRAFT_MIMALLOC_LIBRARY mimalloc)
find_library(GRAFT_JEMALLOC_LIBRARY jemalloc)
find_path(GRAFT_JEMALLOC_INCLUDE_DIR jemalloc/jemalloc.h)

add_library(bench_allocators OBJECT mimalloc.c sides.c)
target_include_directories(bench_allocators PUBLIC ..)
target_link_libraries(bench_allocators PUBLIC graft::runtime ${CMAKE_DL_LIBS})
if(GRAFT_MIMALLOC_LIBRARY)
    target_compile_definitions(bench_allocators PUBLIC BENCH_MIMALLOC="${GRAFT_MIMALLOC_LIBRARY}")
endif()

add_executable(graft_bench_allocators table.c)
set_target_properties(graft_bench_allocators PROPERTIES
    OUTPUT_NAME graft-bench-allocators RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_compile_definitions(graft_bench_allocators PRIVATE
    BENCH_SET="${CMAKE_CURRENT_SOURCE_DIR}/graft.json")
target_link_libraries(graft_bench_allocators PRIVATE bench_allocators)
add_dependencies(graft_bench_allocators memory_module)
if(GRAFT_JEMALLOC_LIBRARY AND GRAFT_JEMALLOC_INCLUDE_DIR AND NOT GRAFT_SANITIZE)
    target_compile_definitions(graft_bench_allocators PRIVATE BENCH_JEMALLOC)
    target_include_directories(graft_bench_allocators SYSTEM PRIVATE ${GRAFT_JEMALLOC_INCLUDE_DIR})
    target_link_libraries(graft_bench_allocators PRIVATE -Wl,-lc ${GRAFT_JEMALLOC_LIBRARY})
endif()
