fn main() -> std::process::ExitCode {
    kit::validate(|input| minesweeper::for_each_map(input, |_| Ok(())))
}
