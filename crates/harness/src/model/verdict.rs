//! The verdicts, and their codes.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
    CompileError,
    JudgeError,
    Unchecked,
}

const CODES: [(Verdict, &str); 9] = [
    (Verdict::Accepted, "AC"),
    (Verdict::WrongAnswer, "WA"),
    (Verdict::TimeLimit, "TLE"),
    (Verdict::MemoryLimit, "MLE"),
    (Verdict::OutputLimit, "OLE"),
    (Verdict::RuntimeError, "RE"),
    (Verdict::CompileError, "CE"),
    (Verdict::JudgeError, "JE"),
    (Verdict::Unchecked, "UNCHECKED"),
];

impl Verdict {
    pub fn all() -> [Verdict; 9] {
        CODES.map(|(verdict, _)| verdict)
    }

    pub fn code(self) -> &'static str {
        CODES[self as usize].1
    }
}

impl Serialize for Verdict {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.code())
    }
}

impl<'de> Deserialize<'de> for Verdict {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Verdict, D::Error> {
        let code = String::deserialize(deserializer)?;
        let is_meant = |known: &str| known.eq_ignore_ascii_case(code.trim());
        let known =
            CODES.into_iter().find_map(|(verdict, known)| is_meant(known).then_some(verdict));
        known.ok_or_else(|| {
            D::Error::custom(format!("`{code}` is no verdict; use AC, WA, TLE, MLE, OLE, RE or CE"))
        })
    }
}
