//! The database: writers take turns, readers never wait, and a commit is on disk.
//!
//! sqlx is asynchronous and stays in this module, so that a use case reads from top to bottom.

pub mod blob;
mod db;
mod guards;
mod value;

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use pollster::block_on;
use sqlx::ConnectOptions;
use sqlx::sqlite::{SqliteConnectOptions, SqliteSynchronous};

pub use self::db::{Bulk, Db};
pub use self::value::{Json, Name, Packed};
use crate::error::{Code, Error, Result};

/// "Einm", by which SQLite's header marks a file as ours.
const APPLICATION_ID: i64 = 0x4569_6e6d;
const FORMAT_VERSION: i64 = 1;

/// A writer waits for its turn rather than fail. No transaction of ours comes near this.
const PATIENCE: Duration = Duration::from_secs(3600);

pub struct Store {
    path: PathBuf,
    /// None only while the store is dropped.
    writer: Mutex<Option<Db>>,
    readers: Mutex<Vec<Db>>,
}

/// A lock between processes. The system lifts it when its holder is dropped or killed.
pub struct Lock(#[expect(dead_code, reason = "held for its lock")] File);

impl Store {
    /// Also tells whether the books are new.
    pub fn create(path: &Path) -> Result<(Self, bool)> {
        // Closing any handle on a database drops this process's locks on it.
        if !path.exists() {
            private_file(path)?;
        }
        let _turn = Lock::wait(path, "turn")?;
        let mut db = connect(path)?;
        let empty = db.one::<i64>("SELECT COUNT(*) FROM sqlite_schema", ()).is_ok_and(|n| n == 0);
        if empty {
            db.script(&format!(
                "BEGIN IMMEDIATE; {} {}
                 PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION};
                 COMMIT",
                include_str!("schema.sql"),
                guards::sql(),
            ))?;
        }
        Ok((Self::over(db, path)?, empty))
    }

    pub fn open(path: &Path) -> Result<Self> {
        if !path.is_file() {
            let message = format!("There are no books at {}.", path.display());
            return Err(Error::new(Code::NoBooks, message).next("Check the path, or create books."));
        }
        Self::over(connect(path)?, path)
    }

    fn over(mut db: Db, path: &Path) -> Result<Self> {
        if db.one::<i64>("PRAGMA application_id", ())? != APPLICATION_ID {
            return Err(Error::not_books());
        }
        if db.one::<i64>("PRAGMA user_version", ())? > FORMAT_VERSION {
            let message = "These books were written by a newer version of Einmal.";
            return Err(Error::new(Code::NewerBooks, message).next("Update Einmal to open them."));
        }
        if db.one::<String>("PRAGMA journal_mode", ())? != "wal" {
            db.script("PRAGMA journal_mode = WAL")?;
        }
        // Two names for one file must meet at the same locks.
        let path = path.canonicalize().map_err(|problem| Error::file(path, problem))?;
        Ok(Self { path, writer: Mutex::new(Some(db)), readers: Mutex::default() })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Large temporary files go beside the books: the system's folder may lie in memory.
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new("."))
    }

    /// All queries see the books as of one moment.
    pub fn read<T>(&self, work: impl FnOnce(&mut Db) -> Result<T>) -> Result<T> {
        let idle = unpoisoned(&self.readers).pop();
        let mut db = idle.map_or_else(|| connect(&self.path), Ok)?;
        db.script("BEGIN")?;
        let answer = work(&mut db);
        db.script("ROLLBACK")?;
        unpoisoned(&self.readers).push(db);
        answer
    }

    /// One transaction, which an error rolls back.
    pub fn write<T>(&self, work: impl FnOnce(&mut Db) -> Result<T>) -> Result<T> {
        self.transaction("COMMIT", work)
    }

    /// Does the work to learn its answer, and keeps nothing of it.
    pub fn rehearse<T>(&self, work: impl FnOnce(&mut Db) -> Result<T>) -> Result<T> {
        self.transaction("ROLLBACK", work)
    }

    fn transaction<T>(&self, end: &str, work: impl FnOnce(&mut Db) -> Result<T>) -> Result<T> {
        // Whoever is next holds this while waiting, so a long import cannot jump the queue
        // between its slices.
        let turn = Lock::wait(&self.path, "turn")?;
        let mut writer = unpoisoned(&self.writer);
        let db = writer.as_mut().ok_or(sqlx::Error::PoolClosed)?;
        db.script("BEGIN IMMEDIATE")?;
        drop(turn);
        let mut open = Open { db, ended: false };
        let answer = work(open.db)?;
        open.db.script(end)?;
        open.ended = true;
        Ok(answer)
    }

    /// Writes the books as of one moment into a new, single file.
    pub fn copy_to(&self, path: &Path) -> Result<()> {
        private_file(path)?;
        let mut db = connect(&self.path)?;
        db.execute("VACUUM INTO $1", &*path.to_string_lossy())?;
        db.close();
        Ok(())
    }

    /// Files are imported one after the other, and issuing and closing wait for them.
    pub fn import_lock(&self) -> Result<Lock> {
        Lock::wait(&self.path, "import")
    }

    pub fn try_import_lock(&self) -> Result<Option<Lock>> {
        let file = Lock::file(&self.path, "import")?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Lock(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(problem)) => Err(problem.into()),
        }
    }
}

/// The last connection to close moves the log into the file, so that a copy of it is whole.
impl Drop for Store {
    fn drop(&mut self) {
        let (mut readers, writer) = (unpoisoned(&self.readers), unpoisoned(&self.writer).take());
        readers.drain(..).chain(writer).for_each(Db::close);
    }
}

/// Rolls back on an error and on a panic.
struct Open<'a> {
    db: &'a mut Db,
    ended: bool,
}

impl Drop for Open<'_> {
    fn drop(&mut self) {
        if !self.ended {
            // It fails only where SQLite has rolled back by itself, as on a full disk.
            let _ = self.db.script("ROLLBACK");
        }
    }
}

impl Lock {
    fn file(books: &Path, name: &str) -> Result<File> {
        let mut path = books.canonicalize()?.into_os_string();
        path.push(format!("-{name}"));
        private_file(Path::new(&path))
    }

    fn wait(books: &Path, name: &str) -> Result<Self> {
        let file = Self::file(books, name)?;
        file.lock()?;
        Ok(Self(file))
    }
}

fn private_file(path: &Path) -> Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let file = options.write(true).create(true).truncate(false).open(path);
    file.map_err(|problem| Error::file(path, problem))
}

fn connect(path: &Path) -> Result<Db> {
    let options = SqliteConnectOptions::new()
        .filename(path)
        .busy_timeout(PATIENCE)
        .synchronous(SqliteSynchronous::Full)
        // Without it, INSERT OR REPLACE would slip past the guards.
        .pragma("recursive_triggers", "ON")
        .pragma("cache_size", "-32768")
        // Random keys touch a page each. Moving 128 MB of them at once, in order, costs far less
        // than the default of 4 MB at a time.
        .pragma("wal_autocheckpoint", "32000")
        .pragma("journal_size_limit", "150000000")
        .row_buffer_size(1024)
        .disable_statement_logging();
    Ok(Db::new(block_on(options.connect())?))
}

/// A panic leaves no transaction open, so what the mutex guards is still sound.
pub(crate) fn unpoisoned<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
