"""Bomberman 2 with sets of positions. The insight is in src/main.rs. O(R·C)."""

import sys

Cells = set[tuple[int, int]]
BLAST = ((0, 0), (-1, 0), (1, 0), (0, -1), (0, 1))


def after(bombs: Cells, full: Cells, seconds: int) -> Cells:
    if seconds % 2 == 0:
        return full
    for _ in range(0 if seconds == 1 else 1 if seconds % 4 == 3 else 2):
        bombs = full - {(r + dr, c + dc) for r, c in bombs for dr, dc in BLAST}
    return bombs


def read() -> tuple[list[str], int]:
    lines = sys.stdin.buffer.read().decode("utf-8-sig", "replace").split("\n")
    words = ((n, word) for n, line in enumerate(lines, 1) for word in line.split())

    def take(wanted: str, alphabet: str, lengths: range) -> tuple[int, str]:
        line, word = next(words, (len(lines), ""))
        if len(word) not in lengths or word.strip(alphabet):
            sys.exit(f"error: line {line}: expected {wanted}, found {word[:24]!r}")
        return line, word

    def number(name: str, most: int) -> int:
        line, word = take(f"the number {name}", "0123456789", range(1, 20))
        if not 1 <= int(word) <= most:
            sys.exit(f"error: line {line}: {name} must be from 1 to {most}")
        return int(word)

    rows, width, seconds = number("R", 200), number("C", 200), number("N", 10**9)
    grid = [take(f"{width} of `.O`", ".O", range(width, width + 1))[1] for _ in range(rows)]
    take("the end of the input", "", range(1))
    return grid, seconds


def main() -> None:
    grid, seconds = read()
    rows, columns = range(len(grid)), range(len(grid[0]))
    full = {(r, c) for r in rows for c in columns}
    bombs = after({(r, c) for r, c in full if grid[r][c] == "O"}, full, seconds)
    for r in rows:
        print("".join("O" if (r, c) in bombs else "." for c in columns))


main()
