# The headers, and the CMake package that users' projects find. The package is written into the
# build tree as well as installed, so that either can serve.
include(CMakePackageConfigHelpers)
include(cmake/graftModule.cmake)

add_library(graft_sdk INTERFACE)
add_library(graft::sdk ALIAS graft_sdk)
set_target_properties(graft_sdk PROPERTIES
    EXPORT_NAME sdk GRAFT_LIBDIR ${CMAKE_INSTALL_LIBDIR} EXPORT_PROPERTIES GRAFT_LIBDIR)
target_compile_features(graft_sdk INTERFACE c_std_17)
target_include_directories(graft_sdk INTERFACE
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# Fused multiply-adds would make results depend on the processor. The next two flags change no
# result: they let loops with square roots and comparisons be vectorised.
foreach(compiler GNU Clang MSVC)
    set(is_${compiler} $<OR:$<COMPILE_LANG_AND_ID:C,${compiler}>,$<COMPILE_LANG_AND_ID:CXX,${compiler}>>)
endforeach()
target_compile_options(graft_sdk INTERFACE
    "$<$<OR:${is_GNU},${is_Clang}>:-ffp-contract=off;-fno-math-errno;-fno-trapping-math>"
    "$<${is_MSVC}:/Zc:preprocessor;/Zc:inline->") # or it drops the types that nothing names
# GCC is to report a mistake in a macro's arguments at its line alone, and to list what a precompiled
# header depends on. Tools that are built on Clang refuse both options, but pass over a file of specs.
set(specs -specs=$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/cmake>)
string(APPEND specs $<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${GRAFT_PACKAGE_DIR}>/graftGcc.specs)
target_compile_options(graft_sdk INTERFACE "$<${is_GNU}:${specs}>")
# On Windows, GCC stores AVX registers to the stack as if it were aligned for them, and it is not.
set(windows_flag -Wa,-muse-unaligned-vector-move)
target_compile_options(graft_sdk INTERFACE
    "$<$<AND:$<PLATFORM_ID:Windows>,${is_GNU}>:${windows_flag}>")
target_link_libraries(graft_sdk INTERFACE $<$<NOT:$<PLATFORM_ID:Windows>>:m>)

set(package ${PROJECT_BINARY_DIR}/${GRAFT_PACKAGE_DIR})
set(package_files graftClang.sh graftConfig.cmake graftDevelopment.cmake graftGcc.specs
    graftModule.cmake graftProject.cmake)
foreach(file IN LISTS package_files)
    configure_file(cmake/${file} ${package}/${file} COPYONLY)
    install(FILES cmake/${file} DESTINATION ${GRAFT_PACKAGE_DIR})
endforeach()
write_basic_package_version_file(${package}/graftConfigVersion.cmake
    COMPATIBILITY AnyNewerVersion)

install(TARGETS graft_sdk EXPORT graftTargets)
export(EXPORT graftTargets NAMESPACE graft:: FILE ${package}/graftTargets.cmake)
install(EXPORT graftTargets NAMESPACE graft:: DESTINATION ${GRAFT_PACKAGE_DIR})
install(FILES ${package}/graftConfigVersion.cmake DESTINATION ${GRAFT_PACKAGE_DIR})
install(DIRECTORY include/graft TYPE INCLUDE)

# graft.pc finds the rest from its own place, so that the tree can be moved.
file(RELATIVE_PATH pc_to_prefix /${CMAKE_INSTALL_LIBDIR}/pkgconfig /)
string(REGEX REPLACE "/$" "" pc_to_prefix ${pc_to_prefix})
if(MINGW)
    set(pc_flags ${windows_flag})
else()
    set(pc_flags -fPIC)
endif()
configure_file(graft.pc.in graft.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/graft.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
