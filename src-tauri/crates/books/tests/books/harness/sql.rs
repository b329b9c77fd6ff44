//! Plain SQL on a test's books, as someone with a database tool would write it.

use std::path::Path;

use pollster::block_on;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{AssertSqlSafe, ConnectOptions, SqliteConnection};

pub struct Sql(SqliteConnection);

impl Sql {
    pub fn on(path: &Path) -> Self {
        let options = SqliteConnectOptions::new().filename(path).create_if_missing(true);
        Self(block_on(options.connect()).unwrap())
    }

    /// How many rows changed, or why the database refused.
    pub fn execute(&mut self, sql: &str) -> Result<u64, String> {
        let done = block_on(sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut self.0));
        done.map(|done| done.rows_affected()).map_err(|refusal| refusal.to_string())
    }

    pub fn texts(&mut self, sql: &str) -> Vec<String> {
        block_on(sqlx::query_scalar(AssertSqlSafe(sql)).fetch_all(&mut self.0)).unwrap()
    }

    pub fn without_guards(mut self) -> Self {
        let drops =
            "SELECT 'DROP TRIGGER ' || name || ';' FROM sqlite_schema WHERE type = 'trigger'";
        let drops = self.texts(drops).concat();
        self.execute(&format!("BEGIN; {drops} COMMIT")).unwrap();
        self
    }
}
