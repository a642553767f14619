#compdef shapekit
# Completion for zsh. The tool lists what may come next; where it lists nothing, files are offered.

local -a earlier offers
earlier=("${(@Q)words[2,CURRENT-1]}")
if compset -P '--[^=]##='; then earlier+=("${IPREFIX%=}"); fi
offers=(${(f)"$(${~words[1]} __complete "${earlier[@]}" "$PREFIX" 2>/dev/null)"})

if (( $#offers )); then
    offers=("${(@)offers/$'\t'/:}")
    _describe shapekit offers
else
    _files
fi
