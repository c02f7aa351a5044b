//! The names that the user knows, for the copies of their files that a compiler or a program names.

/// Each path of a copy, and what it is shown as. A copy of a copy comes first.
#[derive(Clone, Debug, Default)]
pub struct Aliases(Vec<(String, String)>);

impl Aliases {
    pub fn add(&mut self, copy: impl ToString, original: impl ToString) {
        self.0.push((copy.to_string(), original.to_string()));
    }

    pub fn apply(&self, message: Vec<u8>) -> Vec<u8> {
        self.0.iter().fold(message, |message, (copy, original)| {
            let mut renamed = Vec::new();
            for chunk in message.utf8_chunks() {
                renamed.extend(chunk.valid().replace(copy, original).bytes());
                renamed.extend(chunk.invalid());
            }
            renamed
        })
    }
}
