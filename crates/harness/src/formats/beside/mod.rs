//! A source file as a problem. It has the cases that are named for it and those that an editor keeps
//! for it; or, where its folder is one problem, all that are there.

mod belongings;
mod compete;
pub mod cph;
mod neighbours;
mod record;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use belongings::{Belongings, Finds, Kept};
pub use neighbours::Neighbours;

use super::draft::Draft;
use super::naming::{self, CASE_FOLDERS, NamedFor, name_of};
use super::{Home, SETTINGS_FILE, Settings, cases, folder, is_marked};
use crate::model::{Case, Helper, Origin, Program, Storage, names, units};
use crate::sys::{files, shell};

/// `source` is absolute.
pub fn read(home: &Home, source: &Path, neighbours: &Neighbours, target: String) -> Result<Draft> {
    let (name, base, nothing) = (name_of(source), &neighbours.base, Belongings::default());
    let own = neighbours.belongings(&name).unwrap_or(&nothing);
    let is_main = name == "main" && neighbours.is_alone(&name);
    let title = if is_main { files::name(base) } else { files::stem(source) };
    let mut draft = Draft { name: title, target, dir: base.clone(), ..Draft::default() };
    let own_folders = own_folders(source, neighbours);
    if own_folders.is_empty()
        && (neighbours.is_one_problem || is_main && source.parent() == Some(base))
    {
        folder::read(&mut draft, home)?;
        let last = draft.cases.last().filter(|_| !is_main);
        draft.storage = last.map(|last| beside(base, own.finds.cases.last(), last, source));
    } else {
        read_named(&mut draft, home, source, neighbours, &own_folders)?;
    }
    add_programs(&mut draft, own, &name, neighbours);
    report_cases_beside_src(&mut draft, home, &name, neighbours);
    draft.lookalikes.extend(neighbours.lookalikes.iter().cloned());
    match neighbours.is_one_problem {
        true => absorb(&mut draft, home, neighbours.records().map(|(_, kept)| kept))?,
        false => absorb(&mut draft, home, &own.records)?,
    }
    draft.choose(source);
    if !(home.is_source)(source) {
        draft.findings.unsupported = Some(format!(
            "{} is in no known language; add its language to .judge/languages.toml",
            draft.target
        ));
    }
    draft.findings.no_cases =
        draft.cases.is_empty().then(|| explain_no_cases(&draft, home, &name, neighbours));
    Ok(draft)
}

/// A folder that is judged as one problem has the cases that editors keep for its sources too.
pub fn add_records(draft: &mut Draft, home: &Home, neighbours: &Neighbours) -> Result<()> {
    let owners = HashSet::<_>::from_iter(neighbours.records().map(|(source, _)| source));
    if neighbours.is_one_problem || owners.len() < 2 {
        absorb(draft, home, neighbours.records().map(|(_, kept)| kept))?;
        draft.findings.no_cases.take_if(|_| !draft.cases.is_empty());
        return Ok(());
    }
    draft.findings.skipped_cases.extend(neighbours.records().map(|(source, kept)| {
        let judge = shell::join(home.invocation, ["judge", &files::shown(source)]);
        (
            files::name(kept.path.as_deref().unwrap_or(source)),
            format!("it holds the cases of one of several problems here; run `{judge}`"),
        )
    }));
    Ok(())
}

/// The number and the title of a folder such as `2343. 기타 레슨`, which holds one problem.
pub fn baekjoon_hub_title(dir: &Path) -> Option<(String, String)> {
    let name = files::name(dir);
    let (number, title) = name.split_once('.')?;
    let is_one = number.parse::<u32>().is_ok() && title.starts_with(char::is_whitespace);
    is_one.then(|| (number.into(), title.trim().into()))
}

/// The folders that have a source's name. The first is where its settings are.
pub fn own_folders(source: &Path, neighbours: &Neighbours) -> Vec<PathBuf> {
    let cases =
        neighbours.belongings(&name_of(source)).into_iter().flat_map(|own| &own.finds.cases);
    let with_cases = cases.filter_map(|case| naming::own_folder(&case.name, &neighbours.names));
    let usual = usual_folder(source, &neighbours.base);
    let mut all = Vec::new();
    for dir in
        with_cases.map(|dir| neighbours.base.join(dir)).chain(usual.is_dir().then_some(usual))
    {
        if !all.contains(&dir) {
            all.push(dir);
        }
    }
    let (marked, plain): (Vec<_>, Vec<_>) = all.into_iter().partition(|dir| is_marked(dir));
    [marked, plain].concat()
}

fn usual_folder(source: &Path, base: &Path) -> PathBuf {
    let [ours, competes] =
        ["cases", "testcases"].map(|dir| base.join(dir).join(files::stem(source)));
    if ours.is_dir() || !base.join("testcases").is_dir() { ours } else { competes }
}

/// Takes the cases that are named for a source, and says which others may be its too.
fn read_named(
    draft: &mut Draft,
    home: &Home,
    source: &Path,
    neighbours: &Neighbours,
    own_folders: &[PathBuf],
) -> Result<()> {
    let (name, base) = (name_of(source), &neighbours.base);
    draft.dir = own_folders.first().cloned().unwrap_or_else(|| usual_folder(source, base));
    draft.find_cases(home)?;
    // A problem that has no settings of its own folder has those of the folder that it fills.
    let has_the_settings = neighbours.is_one_problem && is_marked(base) && !is_marked(&draft.dir);
    let own_folder = draft.dir.clone();
    draft.storage = Some(Storage::in_folder(own_folder.clone()));
    if has_the_settings {
        draft.dir = base.clone();
    }
    draft.settings = Settings::read(&draft.dir)?;
    folder::loose_programs(home, &own_folder)?.into_iter().for_each(|one| draft.add_program(one));
    let unread = own_folders.iter().skip(1).map(|dir| dir.join(SETTINGS_FILE));
    draft.lookalikes.extend(unread.filter(|file| file.exists()));

    let prefix = format!("{}/", files::with_slashes(own_folder.strip_prefix(base)?));
    if neighbours.is_one_problem {
        neighbours.all_finds().for_each(|finds| take(draft, finds, &prefix));
        return Ok(());
    }
    if let Some(own) = neighbours.belongings(&name) {
        take(draft, &own.finds, &prefix);
        // Beside `a_b.py`, a new `a_b_1.in` would not be `a.py`'s.
        let is_distinct = !own.begins_another
            && naming::beginnings(&name).all(|it| !neighbours.names.contains(it));
        if let Some(last) = own.finds.cases.last().filter(|_| own_folders.is_empty() && is_distinct)
        {
            draft.storage = Some(beside(base, Some(last), last, source));
        }
        let place = files::shown(&own_folder);
        draft.findings.skipped_cases.extend(own.contested.iter().map(|(case, rival)| {
            (case.clone(), format!("its name fits `{rival}` too; move its files into {place}, or into that source's folder"))
        }));
    }
    report_undecided(draft, home, &name, neighbours);
    Ok(())
}

/// Those below `own_folder` have been taken, under shorter names.
fn take(draft: &mut Draft, finds: &Finds, own_folder: &str) {
    draft.cases.extend(finds.cases.iter().filter(|it| !it.name.starts_with(own_folder)).cloned());
    let Finds { faults, left_out, .. } = finds;
    let findings = &mut draft.findings;
    findings
        .skipped_cases
        .extend(left_out.iter().filter(|it| !it.0.starts_with(own_folder)).cloned());
    let new = Vec::from_iter(faults.iter().filter(|it| !findings.faults.contains(it)).cloned());
    findings.faults.extend(new);
}

fn report_undecided(draft: &mut Draft, home: &Home, name: &str, neighbours: &Neighbours) {
    let undecided = neighbours.undecided();
    draft.findings.faults.extend(undecided.iter().flat_map(|finds| &finds.faults).cloned());
    let Some(first) = undecided.iter().find_map(|finds| finds.names().next()) else { return };
    let (subject, them) = match undecided.map(Finds::count).iter().sum::<usize>() - 1 {
        0 => ("it has".into(), "it"),
        more => (format!("it and {} have", units::count(more, "other case")), "them"),
    };
    let mut reason = format!(
        "{subject} no source's name, and the folder may hold several problems; if {} is meant, move {them} into {}",
        draft.target,
        files::shown(&draft.dir)
    );
    if !neighbours.has_other_owners(name) && !names::suggests_a_brute_force(name) {
        let is_here = std::env::current_dir().is_ok_and(|here| here == neighbours.base);
        let folder = if is_here { ".".into() } else { files::shown(&neighbours.base) };
        let all = ["judge", &folder, "-s", &draft.target];
        reason += &format!(", or run `{}`", shell::join(home.invocation, all));
    }
    draft.findings.skipped_cases.push((first.into(), reason));
}

/// Only in a Cargo package do the sources of `src/` have the cases of `tests/`.
fn report_cases_beside_src(draft: &mut Draft, home: &Home, name: &str, neighbours: &Neighbours) {
    let base = &neighbours.base;
    for folder in CASE_FOLDERS[..5].iter().filter(|_| base.ends_with("src")) {
        let shared = base.with_file_name(folder);
        let is_its_own = |case: &String| match naming::named_for(case, &neighbours.names) {
            NamedFor::Source(owner) => owner == name,
            _ => neighbours.is_alone(name),
        };
        let own = Some(shared.join(name)).filter(|own| !cases::right_in(own).is_empty());
        let Some(dir) = own.or(cases::right_in(&shared).iter().any(is_its_own).then_some(shared))
        else {
            continue;
        };
        let (dir, place) = (files::shown(&dir), files::shown(&draft.dir));
        let judge = shell::join(home.invocation, ["judge", &dir, "-s", &draft.target]);
        let reason = format!(
            "it lies outside the source's folder; move its cases into {place}, or run `{judge}`"
        );
        draft.findings.skipped_cases.push((dir, reason));
    }
}

/// New cases go where the last one lies, and have the source's name if one of its cases has.
fn beside(base: &Path, named: Option<&Case>, last: &Case, source: &Path) -> Storage {
    let top = named.unwrap_or(last).name.split_once('/').map(|(top, _)| top);
    let folder = top.filter(|top| CASE_FOLDERS[..5].contains(top)).map(|top| format!("{top}/"));
    let name = named.map(|_| format!("{}_", files::stem(source)));
    let prefix = folder.unwrap_or_default() + &name.unwrap_or_default();
    Storage { dir: base.into(), prefix, is_shared: true, is_a_jurys: false }
}

fn add_programs(draft: &mut Draft, own: &Belongings, name: &str, neighbours: &Neighbours) {
    let others = match neighbours.is_alone(name) {
        true => [&neighbours.sources[..], &neighbours.helpers].concat(),
        false => own.sources.clone(),
    };
    let others = others.into_iter().map(|path| (files::name(&path), path));
    for (name, path) in own.helpers.iter().cloned().chain(others) {
        draft.solutions.retain(|known| known.source() != Some(&path));
        if draft.helpers.values().flatten().all(|known| known.source() != Some(&path)) {
            let typed = files::shown(&path);
            draft.add_program(Program { typed, ..Program::new(&name, Origin::Source(path)) });
        }
    }
    let nearly_helpers = Helper::ALL.iter().flat_map(|role| [role.name(), role.noun()]);
    let nearly_helpers =
        nearly_helpers.filter_map(|role| neighbours.belongings(&format!("{name}_{role}")));
    draft.strays.extend(nearly_helpers.flat_map(|it| &it.sources).map(|path| files::name(path)));
    let unused = neighbours.helpers.iter().filter(|_| !neighbours.is_alone(name));
    let unused = unused.filter(|path| ["check", "interact"].contains(&&*files::stem(path)));
    draft.findings.near_misses.extend(unused.map(|path| {
        let (shown, file) = (files::shown(path), files::name(path));
        format!(
            "{shown} is not used, since its folder may hold several problems; call it SOURCE_{file}"
        )
    }));
}

fn absorb<'a>(
    draft: &mut Draft,
    home: &Home,
    records: impl IntoIterator<Item = &'a Kept>,
) -> Result<()> {
    for Kept { path, read } in records {
        let path = path.as_ref().map_err(|error| anyhow::anyhow!("{error:#}"))?;
        record::absorb(draft, read(path)?, home)?;
    }
    let mut taken = HashSet::new();
    for case in &mut draft.cases {
        case.name = names::first_free(&case.name, |name| !taken.insert(name.to_string()));
        case.flags = draft.settings.flags_for(&case.name);
    }
    Ok(())
}

fn explain_no_cases(draft: &Draft, home: &Home, name: &str, neighbours: &Neighbours) -> String {
    let (file, dir) = (shell::quote(&draft.target), files::shown(&draft.dir));
    let add = shell::join(home.invocation, ["add", &draft.target]);
    let advice =
        format!("{file} has no cases yet; run `{add}`, or put NAME.in and NAME.out in {dir}");
    let mut begun =
        naming::beginnings(name).filter_map(|it| neighbours.belongings(it)?.sources.first());
    let Some(other) = begun.find(|other| neighbours.is_owner(other)).map(|it| files::shown(it))
    else {
        return advice;
    };
    let judge = shell::join(home.invocation, ["judge", &other, "-s", &draft.target]);
    format!("{advice}\nif it solves the same problem as {other}, run `{judge}`")
}
