//! A folder of usage files.

use std::path::{Path, PathBuf};

use super::UsageFile;
use crate::error::{Code, Error, Result};

const EXTENSIONS: [&str; 6] = ["jsonl", "ndjson", "json", "csv", "tsv", "xlsx"];

#[derive(Clone, Debug, Default)]
pub struct Found {
    pub files: Vec<UsageFile>,
    /// Files of other kinds, and links to folders. Tell the user, who may have meant them.
    pub skipped: Vec<PathBuf>,
}

impl UsageFile {
    /// The file itself or, in a folder and all below it, the usage files in the order of their paths.
    pub fn all_in(path: &Path) -> Result<Found> {
        if !path.is_dir() {
            return Ok(Found { files: vec![Self::at(path)], skipped: vec![] });
        }
        let mut found = Found::default();
        found.walk(path, path)?;
        if found.files.is_empty() {
            let problem = format!("no file in it ends in .{}", EXTENSIONS.join(", ."));
            let cause = format!("{}: {problem}.", path.display());
            return Err(Error::new(Code::File, cause).next("Name the files one by one."));
        }
        Ok(found)
    }
}

impl Found {
    fn walk(&mut self, root: &Path, folder: &Path) -> Result<()> {
        let entries = folder.read_dir().and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
        let mut entries = entries.map_err(|problem| Error::file(folder, problem))?;
        entries.sort_by_key(|entry| entry.file_name());
        for entry in entries {
            let (path, name) = (entry.path(), entry.file_name().to_string_lossy().to_lowercase());
            // Excel keeps a `~$` file beside each workbook that is open.
            if name.starts_with('.') || name.starts_with("~$") {
                continue;
            }
            let extension = name.trim_end_matches(".gz").rsplit_once('.').unwrap_or_default().1;
            if entry.file_type()?.is_dir() {
                self.walk(root, &path)?;
            } else if path.is_file() && EXTENSIONS.contains(&extension) {
                let name = path.strip_prefix(root).ok().map(|name| name.display().to_string());
                self.files.push(UsageFile { name, ..UsageFile::at(path) });
            } else {
                self.skipped.push(path);
            }
        }
        Ok(())
    }
}
