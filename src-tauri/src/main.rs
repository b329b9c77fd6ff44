//! Einmal's window: a thin shell between the page in `ui` and the use cases of the books.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod call;
mod commands;
mod files;
mod session;
#[cfg(test)]
mod typescript;

use std::path::PathBuf;

use tauri::{Manager, RunEvent};

use self::session::Session;

/// An import allocates by the million on several threads, which the system's allocator is slow at.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> tauri::Result<()> {
    let app = tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .setup(|app| {
            let given = std::env::args_os().nth(1).map(PathBuf::from);
            app.manage(Session::new(app.path().app_data_dir()?, given));
            Ok(())
        })
        .invoke_handler(tauri::generate_handler![call::call])
        .build(tauri::generate_context!())?;
    app.run(|app, event| {
        // The server answers what it has taken, and the books are closed, before the process ends.
        if let RunEvent::Exit = event {
            app.state::<Session>().leave();
        }
    });
    Ok(())
}
