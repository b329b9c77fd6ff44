//! The tokens with which programs send usage. The books keep only a hash of each.

use einmal_billing::calendar::Instant;
use einmal_formats::events::{Context, MAX_NAME};
use serde::Serialize;
use ts_rs::TS;

use crate::audit::{self, Action};
use crate::error::{Code, Error, Result};
use crate::ingest::{self, ReadOptions};
use crate::{Books, Caller};

/// Lets a secret scanner know a token when it meets one.
const PREFIX: &str = "einmal_";

/// It has no `Debug`, so that the secret cannot slip into a log.
#[derive(Clone, Serialize, TS)]
pub struct NewToken {
    /// Shown this once.
    pub token: String,
    pub name: String,
    pub source: Option<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Token {
    pub name: String,
    /// The only source that it may send for.
    pub source: Option<String>,
    pub created_at: Instant,
    pub revoked_at: Option<Instant>,
}

/// Who showed a valid token.
#[derive(Clone, Debug)]
pub struct Sender {
    pub(crate) token: u32,
    pub name: String,
    /// How to read what they send: its `now` is the arrival, its source that of the token.
    pub context: Context,
}

impl Books {
    /// The name of a revoked token can be used again.
    pub fn create_token(
        &self,
        caller: &Caller,
        name: &str,
        source: Option<&str>,
    ) -> Result<NewToken> {
        let name = fit("name", name)?;
        let source = source.map(|source| fit("source", source)).transpose()?;
        let mut secret = [0; blake3::OUT_LEN];
        getrandom::fill(&mut secret).map_err(|problem| {
            Error::new(Code::Storage, format!("The system gave no random numbers: {problem}."))
        })?;
        let token = format!("{PREFIX}{}", blake3::Hash::from(secret));
        self.store.write(|db| {
            let sql = "INSERT INTO tokens (name, source, hash, created_at) VALUES ($1, $2, $3, $4)
                       ON CONFLICT DO NOTHING";
            if db.execute(sql, (name, source, hash(&token), caller.now))? == 0 {
                let cause = format!("There is already a token named \"{name}\".");
                let next = "Choose another name, or revoke that one first.";
                return Err(Error::new(Code::TokenExists, cause).next(next));
            }
            let tie = source.map(|source| format!("for the source {source}")).unwrap_or_default();
            audit::record(db, caller, [Action::new("create_token", name).because(tie)])
        })?;
        Ok(NewToken { token, name: name.into(), source: source.map(Into::into) })
    }

    /// The oldest first, revoked ones too.
    pub fn tokens(&self) -> Result<Vec<Token>> {
        let sql = "SELECT name, source, created_at, revoked_at FROM tokens ORDER BY id";
        let rows = self.store.read(|db| db.all(sql, ()))?.into_iter();
        let tokens = rows.map(|(name, source, created_at, revoked_at)| Token {
            name,
            source,
            created_at,
            revoked_at,
        });
        Ok(tokens.collect())
    }

    /// Revoking it again changes nothing.
    pub fn revoke_token(&self, caller: &Caller, name: &str) -> Result<()> {
        let name = name.trim();
        self.store.write(|db| {
            let sql = "UPDATE tokens SET revoked_at = $1 WHERE name = $2 AND revoked_at IS NULL";
            if db.execute(sql, (caller.now, name))? > 0 {
                return audit::record(db, caller, [Action::new("revoke_token", name)]);
            }
            let known = db.optional::<u32>("SELECT id FROM tokens WHERE name = $1", name)?;
            known.map(drop).ok_or_else(|| Error::not_found("token", name))
        })
    }

    /// None, if the token is unknown to these books or revoked.
    pub fn sender(&self, token: &str, now: Instant) -> Result<Option<Sender>> {
        let sql = "SELECT id, name, source FROM tokens WHERE hash = $1 AND revoked_at IS NULL";
        self.store.read(|db| {
            let Some((token, name, source)) = db.optional(sql, hash(token))? else {
                return Ok(None);
            };
            let options = ReadOptions { source, ..ReadOptions::default() };
            let context = ingest::context(&*self.setup(db)?, now, options);
            Ok(Some(Sender { token, name, context }))
        })
    }
}

/// A token has 256 random bits, so a quick hash without salt is enough.
fn hash(token: &str) -> String {
    blake3::hash(token.as_bytes()).to_string()
}

fn fit<'a>(what: &str, text: &'a str) -> Result<&'a str> {
    let text = text.trim();
    if text.is_empty() || text.len() > MAX_NAME || text.contains(char::is_control) {
        let cause = format!("A token's {what} is one line of 1 to {MAX_NAME} bytes.");
        return Err(Error::new(Code::InvalidRequest, cause));
    }
    Ok(text)
}
