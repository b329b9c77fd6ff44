//! Queries on one connection.

use itertools::Itertools;
use pollster::block_on;
use sqlx::query::Query;
use sqlx::sqlite::{Sqlite, SqliteArguments, SqliteConnection};
use sqlx::{Arguments, AssertSqlSafe, Connection, SqlSafeStr};

use super::value::{Params, Row};
use crate::error::Result;

pub struct Db(SqliteConnection);

/// Rows for one bulk statement. They can be bound on another thread than the one that writes.
pub struct Bulk {
    arguments: SqliteArguments,
    rows: usize,
}

impl Bulk {
    /// Far below SQLite's 32,766 binds a statement, and past the point where more is faster.
    pub const ROWS: usize = 1024;

    pub fn of<P: Params>(rows: impl IntoIterator<Item = P>) -> Result<Self> {
        let mut bulk = Self { arguments: SqliteArguments::default(), rows: 0 };
        for row in rows {
            row.bind(&mut bulk.arguments)?;
            bulk.rows += 1;
        }
        Ok(bulk)
    }

    /// `{rows}` in the statement stands for the rows. Numbered binds would be quadratic here.
    fn query(self, sql: &'static str) -> Query<'static, Sqlite, SqliteArguments> {
        let row = format!("({}),", ["?"].repeat(self.arguments.len() / self.rows).join(","));
        let values = format!("VALUES {}", row.repeat(self.rows).trim_end_matches(','));
        // Only sizes that come again are worth a place in the statement cache.
        let recurs = self.rows == Self::ROWS || self.rows <= 100;
        sqlx::query_with(AssertSqlSafe(sql.replace("{rows}", &values)), self.arguments)
            .persistent(recurs)
    }
}

fn query(
    sql: impl SqlSafeStr,
    params: impl Params,
) -> Result<Query<'static, Sqlite, SqliteArguments>> {
    let mut arguments = SqliteArguments::default();
    params.bind(&mut arguments)?;
    Ok(sqlx::query_with(sql, arguments))
}

impl Db {
    pub(super) fn new(connection: SqliteConnection) -> Self {
        Self(connection)
    }

    /// Waits until the connection is closed, where a drop would leave that to its thread.
    pub(super) fn close(self) {
        // Nothing is lost if it fails: the next to open the books reads the log.
        let _ = block_on(self.0.close());
    }

    pub(super) fn script(&mut self, sql: &str) -> Result<()> {
        block_on(sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut self.0))?;
        Ok(())
    }

    /// Tells how many rows it changed.
    pub fn execute(&mut self, sql: &'static str, params: impl Params) -> Result<u64> {
        Ok(block_on(query(sql, params)?.execute(&mut self.0))?.rows_affected())
    }

    pub fn all<R: Row>(&mut self, sql: &'static str, params: impl Params) -> Result<Vec<R>> {
        block_on(query(sql, params)?.fetch_all(&mut self.0))?.iter().map(R::read).collect()
    }

    pub fn optional<R: Row>(
        &mut self,
        sql: &'static str,
        params: impl Params,
    ) -> Result<Option<R>> {
        Ok(self.all(sql, params)?.into_iter().next())
    }

    pub fn one<R: Row>(&mut self, sql: &'static str, params: impl Params) -> Result<R> {
        Ok(self.optional(sql, params)?.ok_or(sqlx::Error::RowNotFound)?)
    }

    pub fn execute_bulk(&mut self, sql: &'static str, bulk: Bulk) -> Result<u64> {
        if bulk.rows == 0 {
            return Ok(0);
        }
        Ok(block_on(bulk.query(sql).execute(&mut self.0))?.rows_affected())
    }

    /// Runs a statement with `{rows}` in it for any number of rows.
    pub fn execute_for<P: Params>(
        &mut self,
        sql: &'static str,
        rows: impl IntoIterator<Item = P>,
    ) -> Result<u64> {
        let chunks = rows.into_iter().chunks(Bulk::ROWS);
        chunks.into_iter().map(|chunk| self.execute_bulk(sql, Bulk::of(chunk)?)).sum()
    }

    /// Runs a query with `{rows}` in it for any number of rows.
    pub fn all_for<R: Row, P: Params>(
        &mut self,
        sql: &'static str,
        rows: impl IntoIterator<Item = P>,
    ) -> Result<Vec<R>> {
        let mut answer = Vec::new();
        for chunk in &rows.into_iter().chunks(Bulk::ROWS) {
            for row in block_on(Bulk::of(chunk)?.query(sql).fetch_all(&mut self.0))? {
                answer.push(R::read(&row)?);
            }
        }
        Ok(answer)
    }
}
