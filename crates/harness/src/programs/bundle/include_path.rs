//! Which of the user's headers an `#include` names, if the compiler would take it from them.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::programs::builder::Builder;
use crate::programs::compiler::{self, locate};
use crate::programs::languages::Language;
use crate::programs::{c_lines, stand_in};
use crate::sys::process::Command;
use crate::sys::{files, shell};

pub struct IncludePath<'a> {
    builder: &'a Builder<'a>,
    language: &'a Language,
    /// Those that are searched before the system's.
    folders: Vec<PathBuf>,
    /// It is searched after them.
    source_folder: &'a Path,
}

impl<'a> IncludePath<'a> {
    pub fn of(builder: &'a Builder, language: &'a Language, source: &'a Path) -> Result<Self> {
        let compile = language.compile.as_deref().unwrap_or_default();
        let words = shell::split(&compile.replace("{flags}", &language.flags))?;
        let in_flags = words.iter().enumerate().filter_map(|(at, word)| {
            let flags = ["-I", "-isystem", "-iquote", "-idirafter"];
            let joined = flags.iter().find_map(|flag| word.strip_prefix(flag))?;
            let folder = if joined.is_empty() { words.get(at + 1)? } else { joined };
            Some(PathBuf::from(folder)).filter(|folder| folder.is_absolute())
        });
        let own_variable =
            if language.name == "c" { "C_INCLUDE_PATH" } else { "CPLUS_INCLUDE_PATH" };
        let lists = Vec::from_iter(["CPATH", own_variable].into_iter().filter_map(env::var_os));
        let folders = in_flags
            .chain(language.include.iter().cloned())
            .chain(lists.iter().flat_map(env::split_paths))
            .filter(|folder| !folder.starts_with("/usr"))
            .collect();
        Ok(IncludePath { builder, language, folders, source_folder: files::parent(source) })
    }

    /// `written` has its quotes or brackets, and stands in `file`.
    pub fn find(&self, written: &str, file: &Path) -> Result<Option<PathBuf>> {
        let name = written.strip_prefix(['"', '<']).and_then(|rest| rest.strip_suffix(['"', '>']));
        let Some(Ok(name)) = name.map(|name| String::from_utf8(c_lines::narrow(name))) else {
            return Ok(None);
        };
        let is_a_full_path = Path::new(&name).is_absolute() && !name.starts_with("/usr/");
        let beside = (written.starts_with('"') || is_a_full_path).then(|| files::parent(file));
        let folders = beside.into_iter().chain(self.folders.iter().map(PathBuf::as_path));
        let found = match folders.map(|folder| folder.join(&name)).find(|path| path.is_file()) {
            Some(found) => found,
            None if self.source_folder.join(&name).is_file() && !self.system_has(&name)? => {
                self.source_folder.join(&name)
            }
            None => return Ok(None),
        };
        let is_a_stand_in = name == stand_in::HEADER && only_includes(&found)?;
        Ok((!is_a_stand_in).then_some(found))
    }

    /// A program that was compiled from `queue.cpp` is not `<queue>`.
    fn system_has(&self, name: &str) -> Result<bool> {
        let mut tools = self.language.tools.iter();
        let Some(tool) = tools.find_map(|tool| locate(Command::new([tool])).ok()) else {
            return Ok(false);
        };
        let dir = self.builder.machine.scratch_dir()?;
        let probe = dir.path().join(self.language.main_file());
        files::create(&probe, format!("#include <{name}>\n").as_bytes())?;
        let command = tool.args(["-M".as_ref(), &*probe]);
        Ok(compiler::run(&mut *self.builder.machine.worker()?, command)?.succeeded)
    }
}

fn only_includes(header: &Path) -> Result<bool> {
    let text = c_lines::read(header)?;
    let mut lines = c_lines::lines(&text).filter(|line| !line.tokens.is_empty());
    Ok(lines.all(|line| !matches!(line.directive(), "" | "define")))
}
