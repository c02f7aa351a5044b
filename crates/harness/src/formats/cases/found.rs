//! All that a search for cases turns up.

use crate::model::Case;

#[derive(Default)]
pub struct Found {
    /// In natural order.
    pub cases: Vec<Case>,
    /// Cases that cannot be used, each with a message. Judging without them could pass a wrong solution.
    pub faults: Vec<(String, String)>,
    /// What may be a case and is not taken for one, each with the reason.
    pub left_out: Vec<(String, String)>,
    pub warnings: Vec<String>,
    /// Files that belong to no case.
    pub strays: Vec<String>,
}
