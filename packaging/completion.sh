# shellcheck shell=bash
# Bash completion for orrery. Flags and plugin names come from the program itself.

_orrery_list_candidates() {
    local program=$1 previous=$2 current=$3 command=${COMP_WORDS[1]}
    case $previous in
    --format | --transform | --layout)
        local kind=${previous#--}
        "$program" plugins | awk -v title="${kind^}s" '/^[A-Z]/ { in_section = $1 == title; next } in_section { print $1 }'
        ;;
    --encoding) echo UTF-8 UTF-16LE UTF-16BE windows-125{0..8} ISO-8859-{1,2,15} macintosh IBM{437,850} KOI8-R Shift_JIS EUC-{JP,KR} GBK Big5 ;;
    --table) echo nodes events messages attributes labels lanes gaps traces counters counter-samples lines calls problems marks groups relations ;;
    new-plugin) echo format transform layout ;;
    plugins) "$program" plugins | awk '/^  [a-z]/ { print $1 }' ;;
    *)
        if [[ $current == -* ]]; then
            [[ $command == -* ]] && command=--help
            "$program" "$command" --help | grep -oE -- '--[a-z][a-z-]*'
        elif ((COMP_CWORD == 1)); then
            "$program" --help | awk '/^Commands/ { in_section = 1 } in_section && /^  [a-z]/ { print $1 }'
        fi
        ;;
    esac
}

_orrery() {
    mapfile -t COMPREPLY < <(compgen -W "$(_orrery_list_candidates "$1" "$3" "$2" 2>/dev/null)" -- "$2")
}

complete -o default -F _orrery orrery
