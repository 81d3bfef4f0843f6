#!/bin/sh
# graftClang.sh PRECOMPILED COMMAND... SOURCE
# Runs Clang, with the precompiled SDK if including that is the first thing that the source does.
precompiled=$1
shift

begins_with_sdk() {
    opening=
    while read -r line; do
        line=$opening$line
        opening=
        case $line in
            *\\ | *\\?) return 1 ;;
            '' | //*) ;;
            '/*'*'*/'*) [ -z "${line#/\**\*/}" ] || return 1 ;;
            '/*'*) opening='/* ' ;;
            '#include <graft/graft.h>'*) return 0 ;;
            *) return 1 ;;
        esac
    done < "$1"
    return 1
}

for source; do
    case $source in -include* | --include* | -imacros* | --imacros*) exec "$@" ;; esac
done
if [ ! -f "$source" ] || ! begins_with_sdk "$source"; then exec "$@"; fi

# Clang refuses a header that has gone stale, as after an upgrade of the system.
messages=$("$@" -include-pch "$precompiled" 2>&1)
status=$?
case $status:$messages in [!0]*:*'PCH file'* | [!0]*:*'precompiled header'*) exec "$@" ;; esac
[ -z "$messages" ] || printf '%s\n' "$messages" >&2
exit $status
