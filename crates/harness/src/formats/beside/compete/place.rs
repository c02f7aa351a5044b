//! Where a source's suite lies: `test-suite` in compete.toml says so, as a Liquid template.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::sys::files::{self, RealPath};
use crate::sys::{manifest, text};

const CONFIG: &str = "compete.toml";
const USUAL_TEMPLATE: &str = "{{ manifest_dir }}/testcases/{{ bin_alias }}.yml";

/// What the template may say about a source.
#[derive(Default)]
struct Binary {
    alias: String,
    name: Option<String>,
    contest: Option<String>,
}

/// `None` if there is no suite, and an error if there is no telling.
pub fn suite_of(package: &Path, source: &Path) -> Option<Result<PathBuf>> {
    (files::extension(source) == "rs").then(|| find(package, source).transpose())?
}

fn find(package: &Path, source: &Path) -> Result<Option<PathBuf>> {
    let suite = |template: &str, binary: &Binary| {
        let path = PathBuf::from(render(template, package, binary)?);
        let path = if path.is_absolute() { path } else { workspace_root(package).join(path) };
        anyhow::Ok(Some(path).filter(|path| path.is_file()))
    };
    // A source is named for its alias as a rule, which spares reading a large manifest for each.
    let by_stem = Binary { alias: files::stem(source), ..Binary::default() };
    let config = package.ancestors().map(|dir| dir.join(CONFIG)).find(|file| file.is_file());
    let template = config.as_deref().map_or(Ok(USUAL_TEMPLATE.into()), template_in)?;
    if let Ok(Some(path)) = suite(&template, &by_stem) {
        return Ok(Some(path));
    }
    let Some((binary, own_config)) = registered(package, source) else { return Ok(None) };
    let template = own_config.as_deref().map_or(Ok(template), template_in)?;
    suite(&template, &binary).with_context(|| {
        let config = files::shown(&own_config.or(config).unwrap_or_default());
        format!("{config}: `test-suite` cannot be followed; write it like \"{USUAL_TEMPLATE}\"")
    })
}

fn template_in(config: &Path) -> Result<String> {
    let stated: toml::Table = text::read_toml(config)?;
    Ok(stated.get("test-suite").and_then(toml::Value::as_str).unwrap_or(USUAL_TEMPLATE).into())
}

/// The source's entry in `[package.metadata.cargo-compete]`, and the compete.toml named there.
fn registered(package: &Path, source: &Path) -> Option<(Binary, Option<PathBuf>)> {
    let stated: toml::Value = text::read_toml(&package.join(manifest::FILE)).ok()?;
    let metadata = stated.get("package")?.get("metadata")?.get("cargo-compete")?;
    let binaries = manifest::binaries(package, &stated.clone().try_into().ok()?).ok()?;
    let source = source.real_path().ok()?;
    let is_it = |path: &Path| path.real_path().is_ok_and(|path| path == source);
    let (name, _) = binaries.into_iter().find(|(_, path)| is_it(path))?;
    let binary = metadata.get("bin")?.as_table()?.iter().find_map(|(key, entry)| {
        // An entry is keyed by its name and states its alias, or the other way round.
        let field = |field| entry.get(field).and_then(toml::Value::as_str).unwrap_or(key);
        let problem = entry.get("problem").map(|problem| problem.get("url").unwrap_or(problem));
        (field("name") == name).then(|| Binary {
            alias: field("alias").into(),
            name: Some(name.clone()),
            contest: problem.and_then(toml::Value::as_str).and_then(contest_of),
        })
    })?;
    let config = metadata.get("config").and_then(toml::Value::as_str);
    Some((binary, config.map(|config| package.join(config))))
}

fn contest_of(url: &str) -> Option<String> {
    let starts = ["atcoder.jp/contests/", "codeforces.com/contest/"];
    let (_, rest) = starts.iter().find_map(|start| url.split_once(start))?;
    rest.split('/').next().map(String::from)
}

fn workspace_root(package: &Path) -> &Path {
    let is_root = |dir: &&Path| {
        text::read_toml::<toml::Table>(&dir.join(manifest::FILE))
            .is_ok_and(|manifest| manifest.contains_key("workspace"))
    };
    package.ancestors().find(is_root).unwrap_or(package)
}

fn render(template: &str, package: &Path, binary: &Binary) -> Result<String> {
    if template.contains("{%") {
        bail!("it has a `{{% %}}` tag");
    }
    let mut pieces = template.split("{{");
    let mut rendered = pieces.next().unwrap_or_default().to_string();
    for piece in pieces {
        let (expression, rest) = piece.split_once("}}").context("a `{{` is not closed")?;
        let mut words = expression.split('|').map(str::trim);
        let variable = words.next().unwrap_or_default();
        let value = match variable {
            "manifest_dir" => Some(std::path::absolute(package)?.to_string_lossy().into()),
            "bin_alias" | "problem" => Some(binary.alias.clone()),
            "bin_name" => binary.name.clone(),
            "contest" => binary.contest.clone(),
            _ => None,
        };
        let value = value.with_context(|| format!("`{variable}` is not known"))?;
        rendered += &words.try_fold(value, |value, filter| match filter {
            "kebabcase" => Ok(kebab_case(&value)),
            _ => bail!("the filter `{filter}` is not supported"),
        })?;
        rendered += rest;
    }
    Ok(rendered)
}

fn kebab_case(name: &str) -> String {
    let (mut spaced, mut last) = (String::new(), ' ');
    for character in name.chars() {
        spaced.extend((last.is_lowercase() && character.is_uppercase()).then_some(' '));
        spaced.push(if character.is_alphanumeric() { character } else { ' ' });
        last = character;
    }
    Vec::from_iter(spaced.to_lowercase().split_whitespace()).join("-")
}
