//! The keys that a package's files may have. A misspelt one could change a verdict, so any other
//! is refused by its name. The drafts between the two formats mix the keys of both.

use anyhow::{Result, bail};

use crate::formats::yaml::Document;
use crate::model::names;
use crate::sys::text;

const PROBLEM: &str = "problem_format_version type name uuid version author credits source \
    source_url license rights_owner embargo_until keywords languages libraries limits validation \
    validator_flags grading scoring allow_file_writing constants";
const LIMITS: &str = "time_limit time_resolution time_safety_margin memory output code \
    compilation_time compilation_memory validation_time validation_memory validation_output \
    validation_passes";
const KINDS: &str = "pass-fail scoring interactive multi-pass submit-answer default custom score";
const TEST_DATA: &str = "args hint description full_feedback input_validator_args \
    input_validator_flags output_validator_args output_validator_flags static_validator_args \
    static_validation_score input_visualizer_args output_visualizer_args max_score \
    score_aggregation require_pass scoring on_reject grading grader_flags accept_score \
    reject_score range";
const SUBMISSION: &str = "language entrypoint authors model_solution";
const REQUIREMENT: &str = "permitted required score message use_for_time_limit";

pub fn check_problem(metadata: &Document, is_legacy: bool) -> Result<()> {
    let multipliers = if is_legacy { "time_multiplier" } else { "time_multipliers" };
    for (place, known) in [
        ("", PROBLEM),
        ("/limits", &format!("{LIMITS} {multipliers}")),
        ("/limits/time_multipliers", "ac_to_time_limit time_limit_to_tle"),
        ("/scoring", "objective show_test_data_groups"),
    ] {
        check(metadata, metadata.keys(place), known)?;
    }
    check(metadata, [metadata.words("/type")?, metadata.words("/validation")?].concat(), KINDS)
}

/// The settings of a group, or of one case.
pub fn check_test_data(settings: &Document) -> Result<()> {
    check(settings, settings.keys(""), TEST_DATA)?;
    check(settings, settings.keys("/scoring"), "score aggregation require_pass")
}

pub fn check_submissions(overrides: &Document) -> Result<()> {
    for stated in overrides.keys("").iter().map(|glob| overrides.part(glob)) {
        let groups = groups_of(&stated);
        let own = stated.keys("").into_iter().filter(|key| !groups.contains(key));
        check(overrides, own, &format!("{SUBMISSION} {REQUIREMENT}"))?;
        check(overrides, groups.iter().flat_map(|group| stated.part(group).keys("")), REQUIREMENT)?;
    }
    Ok(())
}

/// The groups of cases for which an entry of submissions.yaml has requirements.
pub fn groups_of(stated: &Document) -> Vec<String> {
    let is_a_group = |key: &String| key != "authors" && !stated.part(key).keys("").is_empty();
    stated.keys("").into_iter().filter(is_a_group).collect()
}

fn check(file: &Document, words: impl IntoIterator<Item = String>, known: &str) -> Result<()> {
    for word in words {
        if !known.split(' ').any(|known| known == word) {
            let (shown, hint) = (text::bounded(&word), names::suggest(&word, known.split(' ')));
            bail!(
                "{}: the package format has no `{shown}` there, so correct or remove it{hint}",
                file.name()
            );
        }
    }
    Ok(())
}
