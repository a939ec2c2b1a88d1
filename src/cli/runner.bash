# Bash completion for runner. It asks the program for its commands, options, suites and benchmarks.
# shellcheck shell=bash

_runner_names() {
  "$program" "$@" 2>/dev/null | cut -d ' ' -f 1
}

_runner_commands() {
  "$program" --help | sed -nE 's/^  runner \[?([a-z]+).*/\1/p'
}

# Each line is an option, and then the name of its value if it takes one.
_runner_options() {
  "$program" "$command" --help | sed -nE 's/^ +(-., )?(--[a-z-]+( [^ ]+)?).*/\2/p'
}

_runner_values() {
  case $1 in
  --device) echo gpu cpu all ;;
  --format) echo table csv markdown ;;
  --on) echo adb ;;
  esac
}

_runner_operands() {
  ((COMP_CWORD > 1)) || _runner_commands
  case $command in
  run | check | tune | export) _runner_names list --suites ;;
  describe) _runner_names list ;;
  schema) echo suite results ;;
  esac
}

_runner() {
  local program=${1/#\~\//$HOME/} current=$2 previous=$3 command=run words value files
  if ((COMP_CWORD > 1)) && _runner_commands | grep -qxF -- "${COMP_WORDS[1]}"; then
    command=${COMP_WORDS[1]}
  fi
  [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
  [[ $previous != -o ]] || previous=--output
  value=$(_runner_options | awk -v option="$previous" '$1 == option { print $2 }')
  if [[ $value ]]; then
    words=$(_runner_values "$previous")
    [[ $value != FILE* && $value != DIR ]] || files=yes
  elif [[ $current == -* ]]; then
    words=$(_runner_options | cut -d ' ' -f 1)
  else
    words=$(_runner_operands)
    [[ $command == describe || $command == schema ]] || files=yes
  fi
  # compgen -W would expand what the names hold, so they are matched here.
  mapfile -t COMPREPLY < <(
    tr ' ' '\n' <<<"$words" | while read -r word; do
      [[ -z $word || $word != "$current"* ]] || printf '%s\n' "$word"
    done
    [[ -z $files ]] || compgen -f -- "$current"
  )
}

complete -o filenames -F _runner runner
