//! A source file as a problem: it has the cases that are named for it, those that an editor keeps for
//! it, and those of its folder unless that holds other problems too.

mod compete;
pub mod cph;
mod keys;
mod neighbours;
mod record;

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;
pub use keys::key;
pub use neighbours::{CASE_FOLDERS, Neighbours};

use super::draft::Draft;
use super::{Home, Settings, folder};
use crate::model::{Case, Origin, Program, Storage, names, units};
use crate::sys::{files, shell};

/// `source` is absolute.
pub fn read(home: &Home, source: &Path, neighbours: &Neighbours, target: String) -> Result<Draft> {
    let (stem, base) = (files::stem(source), &neighbours.base);
    let (own_key, is_main) = (key(&stem), stem.eq_ignore_ascii_case("main") && !neighbours.is_flat);
    let name = if is_main { files::name(base) } else { stem.clone() };
    let mut draft = Draft { name, target, dir: base.clone(), ..Draft::default() };
    if is_main && source.parent() == Some(base) {
        folder::read(&mut draft, home)?;
    } else {
        gather(&mut draft, home, source, neighbours)?;
    }
    let records = [
        cph::record_of(source, &neighbours.records).map(cph::read),
        compete::suite_of(base, source).map(|suite| compete::read(&suite)),
    ];
    for record in records.into_iter().flatten() {
        record::absorb(&mut draft, record?, home)?;
    }
    draft.choose(source);
    let mut taken = HashSet::new();
    for case in &mut draft.cases {
        case.name = names::first_free(&case.name, |name| !taken.insert(name.to_string()));
        case.flags = draft.settings.flags_for(&case.name);
    }
    let is_shared = neighbours.is_flat
        && neighbours.has_common_cases()
        && !neighbours.owners.contains(&own_key);
    draft.findings.no_cases = draft.cases.is_empty().then(|| {
        let (file, judge) = (shell::quote(&draft.target), home.invocation);
        let add = format!("{file} has no cases yet; run `{judge} add {file}`, or put NAME.in and NAME.out in {}", files::shown(&draft.dir));
        let folder = shell::quote(&files::shown(base));
        if is_shared { format!("{add}\nthe cases beside it do not say which source they are for; if it is this one, run `{judge} judge {folder} -s {file}`") } else { add }
    });
    Ok(draft)
}

/// Finds the cases and the programs, and decides where new cases go.
fn gather(draft: &mut Draft, home: &Home, source: &Path, neighbours: &Neighbours) -> Result<()> {
    let Neighbours { base, is_flat, sources, .. } = neighbours;
    let (stem, own_key) = (files::stem(source), key(&files::stem(source)));
    let has_a_source = |key: &String| sources.iter().any(|(known, _)| known == key);
    // Beside `solution.cpp`, a name such as `big-1000` is no other problem's.
    let is_common = |(owner, case): &&(Option<String>, Case)| {
        let is_a_mere_name = |key| {
            !has_a_source(key) && keys::id(&stem).is_none() && !case.name.starts_with("cases/")
        };
        !is_flat && owner.as_ref().is_none_or(is_a_mere_name)
    };
    let own = Vec::from_iter(
        neighbours
            .cases
            .iter()
            .filter(|(owner, _)| owner.as_ref() == Some(&own_key))
            .map(|(_, case)| case),
    );
    let common = Vec::from_iter(neighbours.cases.iter().filter(is_common).map(|(_, case)| case));
    let own_folder = own.iter().find_map(|case| {
        neighbours::own_folder(&case.name)
            .filter(|folder| key(&files::name(folder.as_ref())) == own_key)
    });
    let usual =
        format!("{}/{stem}", if base.join("testcases").is_dir() { "testcases" } else { "cases" });
    let folder_of = |case: &Case| {
        case.name
            .split_once('/')
            .map(|(first, _)| first)
            .filter(|first| CASE_FOLDERS[..5].contains(first))
            .map_or(String::new(), |first| format!("{first}/"))
    };
    let is_marked = super::is_marked(base);
    let has_the_folder = !is_flat && own_folder.is_none() && (is_marked || !common.is_empty());
    let dir = if has_the_folder { base.clone() } else { base.join(own_folder.unwrap_or(&usual)) };
    draft.storage = Some(match (own_folder, own.last(), common.last()) {
        (None, Some(case), _) => Storage {
            dir: base.clone(),
            prefix: format!("{}{stem}_", folder_of(case)),
            is_shared: true,
        },
        (None, None, Some(case)) => {
            Storage { dir: base.clone(), prefix: folder_of(case), is_shared: true }
        }
        _ => Storage { dir: dir.clone(), prefix: String::new(), is_shared: has_the_folder },
    });
    draft.dir = dir;
    if !has_the_folder {
        draft.find_cases(false)?;
    }
    let is_found = |case: &&Case| !has_the_folder && case.input.starts_with(&draft.dir);
    let others =
        Vec::from_iter(own.iter().chain(&common).copied().filter(|case| !is_found(case)).cloned());
    draft.cases.extend(others);
    let concerns_it = |fault: &&String| !is_flat || fault.contains(&stem);
    draft.findings.faults.extend(neighbours.faults.iter().filter(concerns_it).cloned());
    draft.findings.faults.dedup();
    let unclaimed = neighbours.cases.iter().filter(|entry| {
        !is_common(entry)
            && !entry.0.as_ref().is_some_and(has_a_source)
            && !entry.1.name.starts_with("cases/")
    });
    if let ([first, rest @ ..], false) = (
        &Vec::from_iter(unclaimed)[..],
        *is_flat && !neighbours.has_common_cases() || draft.cases.is_empty(),
    ) {
        let count = units::count(rest.len() + 1, "case");
        draft.findings.warnings.push(format!(
            "{count} here, such as {}, may be another problem's, and are left out",
            first.1.name
        ));
    }

    draft.settings = Settings::read(&draft.dir)?;
    let mut programs =
        if has_the_folder { Vec::new() } else { folder::loose_programs(home, &draft.dir)? };
    for path in home.sources_in(files::parent(source))? {
        // In a flat folder, `1000_brute.py` is the `brute` of `1000.py`.
        let other = files::stem(&path);
        let suffix = other
            .strip_prefix(&stem)
            .and_then(|rest| rest.strip_prefix(keys::SEPARATORS))
            .filter(|_| key(&other) == own_key || !neighbours.owners.contains(&key(&other)));
        let suffix =
            suffix.filter(|suffix| *suffix == "brute" || folder::role_of(suffix).is_some());
        if suffix.is_some() || !is_flat || key(&other) == own_key {
            let typed = files::shown(&path);
            programs.push(Program {
                typed,
                ..Program::new(suffix.unwrap_or(&files::name(&path)), Origin::Source(path))
            });
        }
    }
    programs.into_iter().for_each(|program| draft.add_program(program));
    Ok(())
}
