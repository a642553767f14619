# shellcheck shell=bash
# Completion for bash. The tool lists what may come next; where it lists nothing, files are offered.

_shapekit() {
    local typed=${COMP_WORDS[COMP_CWORD]} word earlier=()
    # bash makes three words of --format=json.
    [[ $typed == = ]] && typed=
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ $word == = ]] || earlier+=("$word")
    done
    mapfile -t COMPREPLY < <("${1/#\~/$HOME}" __complete "${earlier[@]}" "$typed" 2>/dev/null | cut -f 1)
}

complete -o default -o bashdefault -F _shapekit shapekit
