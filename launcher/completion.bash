# Completion of the `graft` command in bash. It takes its words from the command's own help.
# shellcheck shell=bash

_graft_words() {
    local -r graft=$1 command=$2 current=$3 previous=$4
    if ((COMP_CWORD == 1)); then
        "$graft" --help | sed -n 's/^  \([a-z]*\) .*/\1/p'
        echo --help --version
    elif [[ $current == -* ]]; then
        "$graft" "$command" --help | grep '^  --' | grep -oE -- '--[a-z0-9-]+' | sort -u
        echo --help
    elif [[ $command =~ ^(run|check|list|describe|schema|build|bundle)$ ]] &&
        ! "$graft" "$command" --help | grep -qE -- "^  ${previous//[^a-z0-9-]/.} [A-Z]"; then
        "$graft" list | sed -n '/^Modules/q; s/^  \([a-z0-9_]\{1,\}\) .*/\1/p'
    fi
}

_graft() {
    local words
    words=$(_graft_words "$1" "${COMP_WORDS[1]}" "$2" "$3" 2>/dev/null)
    mapfile -t COMPREPLY < <(
        compgen -W "$words" -- "$2"
        ((COMP_CWORD == 1)) || compgen -f -- "$2"
    )
}

complete -o filenames -F _graft graft
