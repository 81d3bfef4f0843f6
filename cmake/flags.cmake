# Compiler flags for the project's own code. What users' modules need is in graft::sdk.
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)

if(MSVC)
    add_compile_options(/W3 /utf-8 /experimental:c11atomics)
    add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
else()
    add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wvla -Wformat=2 -Wundef
        "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
endif()
if(MINGW)
    add_compile_options(-Wno-float-conversion) # its isnan and isfinite set that off
endif()
if(GRAFT_WERROR)
    add_compile_options($<IF:$<BOOL:${MSVC}>,/WX,-Werror>)
endif()
if(GRAFT_SANITIZE)
    add_compile_options(-fsanitize=${GRAFT_SANITIZE} -fno-sanitize-recover=all
        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${GRAFT_SANITIZE})
endif()

# Windows gives a main thread 1 MiB of stack, and Linux 8.
if(WIN32)
    set(GRAFT_SYSTEM windows)
    add_link_options($<IF:$<BOOL:${MSVC}>,/STACK:8388608,LINKER:--stack=8388608>)
else()
    set(GRAFT_SYSTEM posix)
endif()
