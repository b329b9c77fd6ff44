//! What the window has open, and which books it had open before.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use einmal_books::{Books, Caller, Code, Error, Result};
use einmal_server::{Config, Running};
use serde::Serialize;
use ts_rs::TS;

const RECENT_KEPT: usize = 6;

pub struct Session {
    /// For the demo and the list of recent books.
    data_folder: PathBuf,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    books: Option<Arc<Books>>,
    server: Option<Running>,
    failure: Option<Error>,
    cancelled: HashSet<u32>,
}

#[derive(Serialize, TS)]
pub struct SessionView {
    pub books: Option<PathBuf>,
    pub is_demo: bool,
    /// The latest first.
    pub recent: Vec<PathBuf>,
    /// Why the books that were given as an argument did not open.
    pub failure: Option<Error>,
}

impl Session {
    pub fn new(data_folder: PathBuf, given: Option<PathBuf>) -> Self {
        let session = Self { data_folder, state: Mutex::default() };
        let failure = given.and_then(|path| Books::open(&path).map(|it| session.take(it)).err());
        session.state().failure = failure;
        session
    }

    pub fn view(&self) -> SessionView {
        let (recent, state) = (self.recent(), self.state());
        let books = state.books.as_ref().map(|books| books.path().to_owned());
        let is_demo = books == Some(self.demo_path());
        SessionView { books, is_demo, recent, failure: state.failure.clone() }
    }

    pub fn books(&self) -> Result<Arc<Books>> {
        self.state().books.clone().ok_or_else(|| Error::new(Code::NoBooks, "No books are open."))
    }

    /// Takes these books in place of those that are open.
    pub fn take(&self, books: Books) -> SessionView {
        self.leave();
        self.remember(books.path());
        self.state().books = Some(Arc::new(books));
        self.view()
    }

    pub fn take_demo(&self, caller: &Caller) -> Result<SessionView> {
        std::fs::create_dir_all(&self.data_folder)?;
        Ok(self.take(Books::init_demo(&self.demo_path(), caller)?))
    }

    pub fn leave(&self) -> SessionView {
        self.stop_server();
        *self.state() = State::default();
        self.view()
    }

    pub fn server_address(&self) -> Option<String> {
        self.state().server.as_ref().map(|server| format!("http://{}", server.address()))
    }

    /// Only programs on this computer can reach it.
    pub fn start_server(&self, port: u16) -> Result<()> {
        self.stop_server();
        let mut config = Config::default();
        config.listen.set_port(port);
        let server = einmal_server::start(vec![self.books()?], config)?;
        self.state().server = Some(server);
        Ok(())
    }

    pub fn stop_server(&self) {
        // Taken out first, so that other commands need not wait for its last answers.
        let server = self.state().server.take();
        drop(server);
    }

    pub fn cancel(&self, work: u32) {
        self.state().cancelled.insert(work);
    }

    pub fn is_cancelled(&self, work: u32) -> bool {
        self.state().cancelled.contains(&work)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn demo_path(&self) -> PathBuf {
        self.data_folder.join("demo.einmal")
    }

    fn recent_path(&self) -> PathBuf {
        self.data_folder.join("recent.json")
    }

    fn recent(&self) -> Vec<PathBuf> {
        let bytes = std::fs::read(self.recent_path()).unwrap_or_default();
        let paths: Vec<PathBuf> = serde_json::from_slice(&bytes).unwrap_or_default();
        paths.into_iter().filter(|path| path.exists() && *path != self.demo_path()).collect()
    }

    /// The list is a convenience, so books open even where it cannot be written.
    fn remember(&self, path: &Path) {
        let Ok(path) = std::path::absolute(path) else { return };
        let mut recent = self.recent();
        recent.retain(|other| *other != path);
        recent.insert(0, path);
        recent.truncate(RECENT_KEPT);
        let _ = std::fs::create_dir_all(&self.data_folder)
            .and_then(|()| std::fs::write(self.recent_path(), serde_json::to_vec(&recent)?));
    }
}
