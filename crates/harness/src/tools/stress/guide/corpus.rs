//! The inputs that are worth varying: for each thing that a program was seen to do, the shortest.

use std::collections::HashMap;
use std::sync::Arc;

use fastrand::Rng;
use judge_shape::Input;

use crate::model::probes::{self, Feature};

/// A longer input is slow to vary, and one change does little to it.
const LONGEST: usize = 2000;

#[derive(Default)]
pub struct Corpus {
    places: HashMap<(usize, Feature), usize>,
    /// One for each feature, in the order in which they came.
    holders: Vec<Holder>,
    /// With the solution's work on it.
    pub heaviest: Option<(u64, Arc<Input>)>,
}

struct Holder {
    input: Arc<Input>,
    /// How many inputs have had the feature.
    seen: usize,
}

impl Corpus {
    /// `counts` are those of the solution and of the reference.
    pub fn add(&mut self, input: &Arc<Input>, counts: &[Vec<u64>; 2]) {
        if input.text.len() > LONGEST {
            return;
        }
        for (program, counts) in counts.iter().enumerate() {
            for feature in probes::features(counts) {
                let place = *self.places.entry((program, feature)).or_insert(self.holders.len());
                let Some(holder) = self.holders.get_mut(place) else {
                    self.holders.push(Holder { input: input.clone(), seen: 1 });
                    continue;
                };
                holder.seen += 1;
                // A rare feature goes to each newcomer, so that its variations move on.
                if holder.seen < 16 || input.text.len() <= holder.input.text.len() {
                    holder.input = input.clone();
                }
            }
        }
        let work = probes::work(&counts[0]);
        if self.heaviest.as_ref().is_none_or(|(most, _)| work > *most) {
            self.heaviest = Some((work, input.clone()));
        }
    }

    /// The holder of a rare feature, more often than not.
    pub fn pick(&self, rng: &mut Rng) -> Option<Arc<Input>> {
        let rivals = (0..rng.usize(1..=8)).filter_map(|_| rng.choice(&self.holders));
        rivals.min_by_key(|holder| holder.seen).map(|holder| holder.input.clone())
    }
}
