fn main() -> std::process::ExitCode {
    kit::validate(bomberman::read)
}
