# cmake -DFROM=build-folder -DTO=folder -P lint_database.cmake
#
# Writes a compile_commands.json that clang-tidy accepts, with one entry for each file, and the list
# of those files.
file(READ ${FROM}/compile_commands.json database)
string(REGEX REPLACE " -specs=[^ ]*" "" database "${database}")
string(REGEX MATCHALL "{[^}]*}" entries "${database}")
set(files "")
set(kept "")
foreach(entry IN LISTS entries)
    string(JSON file GET "${entry}" file)
    list(FIND files "${file}" index)
    if(index EQUAL -1)
        list(APPEND files "${file}")
        list(APPEND kept "${entry}")
    endif()
endforeach()

# The runtime's files for Windows are in no build here, and need only MinGW's headers.
get_filename_component(root ${CMAKE_CURRENT_LIST_DIR} DIRECTORY)
file(GLOB for_windows ${root}/runtime/platform/windows/*.c)
foreach(file IN LISTS for_windows)
    list(APPEND files "${file}")
    list(APPEND kept "{\"directory\": \"${root}\", \"file\": \"${file}\", \"arguments\": [\"clang\",
        \"--target=x86_64-w64-mingw32\", \"-std=c17\", \"-Wall\", \"-Wextra\", \"-Wshadow\",
        \"-D_WIN32_WINNT=0x0A00\", \"-I${root}/runtime\", \"-I${root}/sdk/include\", \"${file}\"]}")
endforeach()

list(JOIN kept ",\n" kept)
list(JOIN files "\n" files)
file(WRITE ${TO}/compile_commands.json "[${kept}]\n")
file(WRITE ${TO}/files "${files}\n")
