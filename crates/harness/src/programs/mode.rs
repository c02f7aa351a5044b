//! What a program is built for.

/// The variable by which a program can tell that it is being judged.
pub const ONLINE_JUDGE: &str = "ONLINE_JUDGE";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    /// As an online judge builds it.
    Judged,
    /// The same program, which traps where that one would overflow or leave its memory.
    Checked,
    /// As at home: with `LOCAL`, and without `ONLINE_JUDGE`.
    Debug,
}

impl Mode {
    pub fn is_on_a_judge(self) -> bool {
        self != Mode::Debug
    }
}
