# Enables C++ if there is a compiler for it, which CMAKE_CXX_COMPILER then names. It is a macro,
# since a language cannot be enabled from a function.
include(CheckLanguage)
macro(graft_try_cxx)
    check_language(CXX)
    if(CMAKE_CXX_COMPILER)
        enable_language(CXX)
    endif()
endmacro()
