# shellcheck shell=bash
# Bash completion for the plypipe tools. It reads the options, and the words that they take, from --help.

# _plypipe_options TOOL: a line an option, with its name, its kind of value or "-", and its words if any.
_plypipe_options() {
  "$1" --help 2> /dev/null < /dev/null | awk '
    function finish() {
      if (name == "") return
      gsub(/ *\([^)]*\)/, "", help)
      listed = kind ~ /^(WORD|LIST)$/ && (sub(/.*any of /, "", help) || sub(/.*: /, "", help))
      gsub(/,/, " ", help)
      print name, kind, listed ? help : ""
      if (letter != "") print letter, kind, listed ? help : ""
      name = ""
    }
    /^  -/ {
      finish()
      letter = $2 == "[" ? $1 : ""
      if (letter != "") { sub(/-. \[ /, ""); sub(/ \]/, "") }
      name = $1
      kind = $0 ~ /^  [^ ]+ [A-Z][A-Z0-9:=\/]*( |$)/ ? $2 : "-"
      help = $0
      next
    }
    /^   / { sub(/^ +/, " "); help = help $0; next }
    { finish() }'
}

# Where this offers nothing, bash offers file names.
_plypipe() {
  local tool=${COMP_WORDS[0]/#\~\//$HOME/} word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]}
  local name kind words names=() chosen=
  COMPREPLY=()

  # Bash splits --to=pgn into three words.
  if [[ $word == = ]]; then
    word=
  elif [[ $option == = ]]; then
    option=${COMP_WORDS[COMP_CWORD - 2]}
  fi

  while read -r name kind words; do
    [[ $name != --* ]] || names+=("$name")
    [[ $name == "$option" && $kind != - ]] || continue
    case $kind in
      FILE | DIR | MODEL) ;;
      CMD) [[ $word == */* ]] || mapfile -t COMPREPLY < <(compgen -c -- "$word") ;;
      *)
        [[ $kind != LIST ]] || chosen=${word%"${word##*,}"}
        # A bare * would turn into file names on the command line.
        mapfile -t COMPREPLY < <(compgen -P "$chosen" -W "${words//\*/}" -- "${word#"$chosen"}")
        compopt +o default 2> /dev/null
        ;;
    esac
    return 0
  done < <(_plypipe_options "$tool")

  [[ $word != -* ]] || mapfile -t COMPREPLY < <(compgen -W "${names[*]}" -- "$word")
}
