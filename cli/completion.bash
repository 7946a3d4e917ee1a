# shellcheck shell=bash
# Bash completion for knightwalk. Commands and options come from the program's own help.

_knightwalk() {
  local program=$1 word=$2 previous=$3 command=${COMP_WORDS[1]} choices
  [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
  [[ $word != = ]] || word=
  if ((COMP_CWORD == 1)); then
    choices="help --help --version $("$program" --help | sed -n 's/^  \([a-z]*\)  .*/\1/p')"
  elif [[ $word == -* ]]; then
    choices="--help $("$program" help "$command" 2>/dev/null | grep -E '^  --' | grep -oE -- '--[-a-z]+' | awk '!seen[$0]++')"
  else
    case $command$previous in
      # The refusal of an unknown name lists the known ones.
      *--method | *--exact-method | *--plant | *--interval | *--engine)
        choices=$("$program" "$command" "$previous" '?' 2>&1 | sed -n 's/,//g; s/ or / /; s/.*choose //p')
        ;;
      *--reply) choices="count estimate percent lost" ;;
      *--format) choices="text json csv junit latex markdown" ;;
      *--show) choices="all failed unresolved none" ;;
      *--start) choices="all corner center uniform" ;;
      *--moves) choices="knight king wazir ferz camel zebra" ;;
      *--simd) choices=$("$program" --version | sed -n 's/^simd: //p') ;;
      *) return ;; # Bash then completes file names.
    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _knightwalk knightwalk
