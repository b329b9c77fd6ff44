//! The system's file dialogs, and the files that a person chose or dropped.

use std::path::{Path, PathBuf};

use einmal_books::ingest::UsageFile;
use einmal_books::{Error, Result};
use serde::{Deserialize, Serialize};
use tauri::Window;
use tauri_plugin_dialog::DialogExt;
use ts_rs::TS;

const EXAMPLE_SETUP: &str = include_str!("../../fixtures/example/setup.toml");

#[derive(Deserialize, TS)]
#[serde(tag = "pick", rename_all = "snake_case")]
pub enum Pick {
    File,
    Files,
    Folder,
    NewFile { name: String },
}

#[derive(Default, Serialize, TS)]
pub struct FoundUsage {
    /// Each with its name inside its folder, if it was found in one.
    pub files: Vec<(PathBuf, Option<String>)>,
    pub skipped: Vec<PathBuf>,
}

/// Empty if the person cancels.
pub fn choose(window: &Window, title: &str, pick: Pick) -> Vec<PathBuf> {
    let dialog = window.dialog().file().set_parent(window).set_title(title);
    let chosen = match pick {
        Pick::File => Vec::from_iter(dialog.blocking_pick_file()),
        Pick::Files => dialog.blocking_pick_files().unwrap_or_default(),
        Pick::Folder => Vec::from_iter(dialog.blocking_pick_folder()),
        Pick::NewFile { name } => Vec::from_iter(dialog.set_file_name(name).blocking_save_file()),
    };
    chosen.into_iter().filter_map(|path| path.into_path().ok()).collect()
}

pub fn save_example_setup(path: &Path) -> Result<()> {
    std::fs::write(path, EXAMPLE_SETUP).map_err(|problem| Error::file(path, problem))
}

pub fn usage_in(paths: &[PathBuf]) -> Result<FoundUsage> {
    let mut all = FoundUsage::default();
    for path in paths {
        let found = UsageFile::all_in(path)?;
        all.files.extend(found.files.into_iter().map(|file| (file.path, file.name)));
        all.skipped.extend(found.skipped);
    }
    Ok(all)
}
