# shellcheck shell=bash
# Bash completion for the plypipe tools. It reads the options, and the words that they take, from --list-options.

# Where this offers nothing, bash offers file names.
_plypipe() {
  local tool=${COMP_WORDS[0]/#\~\//$HOME/} word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]}
  local name value words names=() chosen=
  COMPREPLY=()

  # Bash splits --to=pgn into three words.
  if [[ $word == = ]]; then
    word=
  elif [[ $option == = ]]; then
    option=${COMP_WORDS[COMP_CWORD - 2]}
  fi

  while IFS=$'\t' read -r name _ value words; do
    names+=("--$name")
    [[ $value && (--$name == "$option" || $name$option == output-o) ]] || continue
    [[ $name != result ]] || words=1-0,0-1,1/2-1/2 # It takes other spellings too, and so lists none.
    case $value in
      FILE | DIR | MODEL) ;;
      CMD) [[ $word == */* ]] || mapfile -t COMPREPLY < <(compgen -c -- "$word") ;;
      *)
        [[ $value != LIST ]] || chosen=${word%"${word##*,}"}
        # A bare * would turn into file names on the command line.
        mapfile -t COMPREPLY < <(compgen -P "$chosen" -W "${words//[*,]/ }" -- "${word#"$chosen"}")
        compopt +o default 2> /dev/null
        ;;
    esac
    return 0
  done < <("$tool" --list-options 2> /dev/null < /dev/null | tail -n +2)

  [[ $word != -* ]] || mapfile -t COMPREPLY < <(compgen -W "${names[*]}" -- "$word")
}
