//! Whole statements, from their text to what their shapes accept.

mod answers;
mod formats;
mod fuzz;
mod promises;
mod typesetting;

use judge_shape::Shape;
use judge_statement::Statement;

fn shape(page: &str) -> Shape {
    Statement::parse(page).unwrap().shape(&[]).unwrap()
}

/// ` / ` stands for a line break.
fn lines(text: &str) -> String {
    text.replace(" / ", "\n") + "\n"
}

#[track_caller]
fn assert_tells_apart(shape: &Shape, valid: &[&str], invalid: &[&str]) {
    for (inputs, is_valid) in [(valid, true), (invalid, false)] {
        for input in inputs {
            assert_eq!(shape.check(&lines(input)).is_ok(), is_valid, "{input}\n{shape}");
        }
    }
}
