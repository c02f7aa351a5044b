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

# Exit code 0 is no acceptance from a program that starts by saying otherwise.
unless_it_says_wrong() {
    words='wa|wrong|incorrect|false|fail|failed|rejected|오답|틀렸습니다'
    for said; do
        if printf '%s\n' "$said" | LC_ALL=C grep -a -m 1 '[^[:space:]]' | LC_ALL=C grep -aEiq "^[[:space:]]*($words)([[:space:]:!.,_]|$)"; then
            exit 1
        fi
    done
}

# Returns only if a testlib program has accepted, by this exit code and what it has printed.
unless_it_accepts() {
    if grep -aq 'partially correct (' "$message" && ! grep -aq '^ok ' "$message"; then exit 43; fi
    case $1 in
    0) unless_it_says_wrong "$(cat "$message")" "${2-}" ;;
    1 | 2 | 4 | 8) exit 43 ;;
    *) exit 1 ;;
    esac
}

# 42 for a first line that is a score of 1, 43 for one from 0 to below 1, and otherwise 1.
by_the_score() {
    printf '%s\n' "$1" | awk 'NR == 1 { sub(/\r$/, ""); exit (NF != 1 || $1 != $1 + 0) ? 1 : $1 == 1 ? 42 : (0 <= $1 && $1 < 1) ? 43 : 1 }'
}

check_by_testlib() {
    printed=$(checker "$input" "$output" "$answer" </dev/null 2>"$message")
    unless_it_accepts $? "$printed"
    by_the_score "$printed"
    [ $? = 43 ] && exit 1
    exit 42
}

check_by_cms() {
    score=$(checker "$input" "$answer" "$output" </dev/null 2>"$message") || exit 1
    by_the_score "$score"
    exit $?
}

check_by_cph() {
    printed=$(checker "$input" "$output" </dev/null 2>"$message")
    code=$?
    [ $code -lt 128 ] || exit 1
    [ $code = 0 ] || exit 43
    unless_it_says_wrong "$(cat "$message")" "$printed"
    exit 42
}

interact() {
    trap 'rm -f "$output"' EXIT
    trap '' PIPE
    : >"$output"
    interactor "$input" "$output" "$answer" 2>"$message"
    unless_it_accepts $?
}

trimmed() {
    LC_ALL=C sed 's/[[:space:]]*$//' "$1"
}

# With no checker to read it, what an interactor writes has to be the answer.
compare_the_result() {
    [ ! -s "$output" ] || [ "$(trimmed "$output")" = "$(trimmed "$answer")" ] || exit 43
    exit 42
}
