//! A folder with books in it, and the command at hand.

use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;

use pollster::block_on;
use serde_json::{Value, json};
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection, SqliteConnection};
use tempfile::TempDir;

pub struct Office(TempDir);

impl Office {
    /// It has the files of the worked example, and no books.
    pub fn empty() -> Self {
        Self::with_files_of(
            concat!(env!("CARGO_MANIFEST_DIR"), "/../../../fixtures/example").into(),
        )
    }

    pub fn set_up() -> Self {
        let office = Self::empty();
        office.json("init", 0);
        office.json("setup apply setup.toml", 0);
        office
    }

    /// August's two invoices are issued, with their fees and no usage.
    pub fn invoiced() -> Self {
        let office = Self::set_up();
        office.json("run 2026-08", 0);
        office.json("finalize --date 2026-09-03", 0);
        office
    }

    pub fn copy(&self) -> Self {
        Self::with_files_of(self.path(""))
    }

    fn with_files_of(folder: PathBuf) -> Self {
        let office = Self(TempDir::new().unwrap());
        for file in folder.read_dir().unwrap().map(Result::unwrap) {
            std::fs::copy(file.path(), office.0.path().join(file.file_name())).unwrap();
        }
        office
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&std::fs::read(self.path(name)).unwrap()).into_owned()
    }

    /// Spaces part the arguments.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_einmal"));
        command.args(line.split(' ')).current_dir(self.0.path()).env_remove("EINMAL_BOOKS");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn start(&self, line: &str) -> Child {
        self.command(&format!("--json {line}")).spawn().unwrap()
    }

    #[track_caller]
    pub fn json(&self, line: &str, exit: i32) -> Value {
        answer(self.start(line), exit)
    }

    /// Standard output and standard error.
    #[track_caller]
    pub fn text(&self, line: &str, exit: i32) -> (String, String) {
        printed(self.command(line).output().unwrap(), exit)
    }

    /// Looks into the database from outside.
    pub fn probe(&self) -> Probe {
        let options = SqliteConnectOptions::new().filename(self.path("books.einmal"));
        Probe(Some(block_on(options.connect()).unwrap()))
    }
}

#[track_caller]
pub fn answer(child: Child, exit: i32) -> Value {
    serde_json::from_str(&printed(child.wait_with_output().unwrap(), exit).0).unwrap()
}

#[track_caller]
pub fn printed(output: Output, exit: i32) -> (String, String) {
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(exit), "{out}{err}");
    (out, err)
}

/// The values of these keys, from an object or from each object of a list.
pub fn pick(value: &Value, keys: &str) -> Value {
    match value.as_array() {
        Some(list) => list.iter().map(|item| pick(item, keys)).collect(),
        None => keys.split(' ').map(|key| value.get(key).expect(key).clone()).collect(),
    }
}

pub fn counts(report: &Value) -> Value {
    pick(report, "accepted repeats conflicts rejected late")
}

/// One line of JSON Lines, in August.
pub fn event(id: &str, account: &str, quantity: u32) -> String {
    let at = "2026-08-20T10:00:00Z";
    json!({"event_id": id, "account_id": account, "metric": "api_requests", "quantity": quantity, "occurred_at": at})
        .to_string()
}

pub struct Probe(Option<SqliteConnection>);

impl Probe {
    pub fn number(&mut self, sql: &'static str) -> i64 {
        block_on(sqlx::query_scalar(sql).fetch_one(self.0.as_mut().unwrap())).unwrap()
    }

    pub fn texts(&mut self, sql: &'static str) -> Vec<String> {
        block_on(sqlx::query_scalar(sql).fetch_all(self.0.as_mut().unwrap())).unwrap()
    }

    pub fn execute(&mut self, sql: &'static str) -> sqlx::Result<()> {
        block_on(sqlx::raw_sql(sql).execute(self.0.as_mut().unwrap())).map(drop)
    }

    /// Whether another process is within a transaction that writes.
    pub fn meets_a_writer(&mut self) -> bool {
        let busy = self.execute("PRAGMA busy_timeout = 0; BEGIN IMMEDIATE; ROLLBACK").is_err();
        self.execute("PRAGMA busy_timeout = 60000").unwrap();
        busy
    }

    /// False if the process ends first.
    pub fn wait_until(&mut self, child: &mut Child, reached: impl Fn(&mut Self) -> bool) -> bool {
        while child.try_wait().unwrap().is_none() {
            if reached(self) {
                return true;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        false
    }
}

impl Drop for Probe {
    /// Left to itself, the connection would close some time later, on a thread of its own.
    fn drop(&mut self) {
        self.0.take().map(|connection| block_on(connection.close()));
    }
}

pub fn signal(child: &Child, name: &str) {
    let kill = format!("kill -s {name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}
