#!/bin/sh
# Lets programs that were written for another protocol answer as a problem package's do: 42 accepts,
# 43 rejects, and any other exit code is a fault of the jury's. The last lines say which programs.

here=$(dirname "$0")
input=${1-} answer=${2-} output=${3-}/output message=${3-}/judgemessage.txt
export here

python() {
    if command -v python3 >/dev/null; then python3 "$@"; else pypy3 "$@"; fi
}

as_a_validator() {
    if validator; then exit 42; else exit 43; fi
}

take_the_output() {
    trap 'rm -f "$output"' EXIT
    cat >"$output"
}

# Returns only if the exit code of a testlib program accepts.
unless_it_accepts() {
    if grep -q '^partially correct' "$message"; then exit 43; fi
    case $1 in
    0) ;;
    1 | 2 | 4 | 8) exit 43 ;;
    *) exit 1 ;;
    esac
}

check_by_testlib() {
    checker "$input" "$output" "$answer" </dev/null >>"$message" 2>&1
    unless_it_accepts $?
    exit 42
}

check_by_cms() {
    score=$(checker "$input" "$answer" "$output" </dev/null 2>"$message") || exit 1
    printf '%s\n' "$score" | awk 'NR == 1 { exit $1 != $1 + 0 ? 1 : $1 == 1 ? 42 : 0 <= $1 && $1 < 1 ? 43 : 1 }'
    exit $?
}

check_by_cph() {
    checker "$input" "$output" </dev/null >"$message" 2>&1 && exit 42
    [ $? -lt 128 ] && exit 43
    exit 1
}

interact() {
    trap 'rm -f "$output"' EXIT
    trap '' PIPE
    : >"$output"
    interactor "$input" "$output" "$answer" 2>"$message"
    unless_it_accepts $?
}

# With no checker to read it, what an interactor writes has to be the answer.
compare_the_result() {
    result=$(cat "$output")
    [ -z "$result" ] || [ "$result" = "$(cat "$answer")" ] || exit 43
    exit 42
}
