//! The members of a JSON object, borrowed as written, so that no number meets a float.

use std::borrow::Cow;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use smallvec::SmallVec;

pub(super) const BROKEN: &str = "holds an escape that is no character";

/// An object's keys and raw values in their order, repeated keys too.
pub(super) type Members<'a> = SmallVec<[(Cow<'a, str>, &'a str); 12]>;

pub(super) enum Value<'a> {
    /// Empty for `null`.
    Text(Cow<'a, str>),
    Number,
    Flag,
    Nested,
    Broken,
}

impl<'a> Value<'a> {
    #[inline]
    pub fn of(raw: &'a str) -> Self {
        match raw.as_bytes() {
            [b'"', inner @ .., b'"'] if memchr::memchr(b'\\', inner).is_none() => {
                Self::Text(raw[1..raw.len() - 1].into())
            }
            [b'"', ..] => serde_json::from_str(raw)
                .map_or(Self::Broken, |text: String| Self::Text(text.into())),
            [b'n', ..] => Self::Text("".into()),
            [b't' | b'f', ..] => Self::Flag,
            [b'{' | b'[', ..] => Self::Nested,
            _ => Self::Number,
        }
    }
}

/// The members of an object, or the items of an array under their positions.
pub(super) fn children(raw: &str) -> Option<Members<'_>> {
    if raw.starts_with('[') {
        let items: Vec<&RawValue> = serde_json::from_str(raw).ok()?;
        return Some(
            items
                .iter()
                .enumerate()
                .map(|(at, item)| (at.to_string().into(), item.get()))
                .collect(),
        );
    }
    let mut members = Members::new();
    read_members(raw, &mut members).ok().map(|()| members)
}

#[inline]
pub(super) fn read_members<'a>(raw: &'a str, members: &mut Members<'a>) -> serde_json::Result<()> {
    if read_plain(raw, members).is_some() {
        return Ok(());
    }
    members.clear();
    read_any(raw, members)
}

/// A short cut for the usual line, which has no escapes. It gives up at anything unusual.
#[inline]
fn read_plain<'a>(raw: &'a str, members: &mut Members<'a>) -> Option<()> {
    if raw.bytes().fold(false, |found, byte| found | (byte < b' ') | (byte == b'\\')) {
        return None;
    }
    let bytes = raw.as_bytes();
    let after = |at: usize, mark: u8| {
        (bytes.get(at) == Some(&mark))
            .then(|| at + 1 + usize::from(bytes.get(at + 1) == Some(&b' ')))
    };
    let string_end = |at: usize| match bytes.get(at..)? {
        [b'"', inside @ ..] => Some(at + find_quote(inside)? + 2),
        _ => None,
    };
    let mut at = after(0, b'{')?;
    loop {
        let key_end = string_end(at)?;
        let start = after(key_end, b':')?;
        let digits = bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let end = match (*bytes.get(start)?, bytes.get(start + digits)) {
            (b'"', _) => string_end(start)?,
            (b'1'..=b'9', Some(b',' | b'}')) => start + digits,
            (b' ', _) => return None,
            _ => {
                let mut json = serde_json::Deserializer::from_str(&raw[start..]);
                start + <&RawValue>::deserialize(&mut json).ok()?.get().len()
            }
        };
        members.push((raw[at + 1..key_end - 1].into(), &raw[start..end]));
        if bytes[end..] == *b"}" {
            return Some(());
        }
        at = after(end, b',')?;
    }
}

/// Eight bytes at a time: keys and ids are too short to repay a call of `memchr`.
#[inline]
fn find_quote(bytes: &[u8]) -> Option<usize> {
    const ONES: u64 = u64::MAX / 0xff;
    let (words, tail) = bytes.as_chunks::<8>();
    for (at, word) in words.iter().enumerate() {
        let zeroed = u64::from_le_bytes(*word) ^ (ONES * u64::from(b'"'));
        let found = zeroed.wrapping_sub(ONES) & !zeroed & (ONES << 7);
        if found != 0 {
            return Some(at * 8 + found.trailing_zeros() as usize / 8);
        }
    }
    Some(words.len() * 8 + tail.iter().position(|byte| *byte == b'"')?)
}

fn read_any<'a>(raw: &'a str, members: &mut Members<'a>) -> serde_json::Result<()> {
    #[derive(Deserialize)]
    struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

    struct Collect<'a, 'm>(&'m mut Members<'a>);

    impl<'a> Visitor<'a> for Collect<'a, '_> {
        type Value = ();

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("an object")
        }

        #[inline]
        fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<(), M::Error> {
            while let Some((Key(key), value)) = map.next_entry::<Key, &RawValue>()? {
                self.0.push((key, value.get()));
            }
            Ok(())
        }
    }

    let mut json = serde_json::Deserializer::from_str(raw);
    json.deserialize_map(Collect(members))?;
    json.end()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_cut_agrees_with_the_full_parser() {
        let mut random = fastrand::Rng::with_seed(7);
        let marks: Vec<char> = "{}[]\",: \\\t01.e-nü".chars().collect();
        let mut taken = 0;
        for _ in 0..20_000 {
            let mut line: Vec<char> = r#"{"a":"some long text", "b": 10,"c":{"d":[1.5]},"é":null,"":7}"#.chars().collect();
            for _ in 0..random.usize(..3) {
                let at = random.usize(..line.len());
                line.splice(at..at + random.usize(..2), random.choice(&marks).copied());
            }
            let line = String::from_iter(line);
            let (mut plain, mut any) = (Members::new(), Members::new());
            if read_plain(&line, &mut plain).is_some() {
                assert!(read_any(&line, &mut any).is_ok() && plain == any, "{line}");
                taken += 1;
            }
        }
        assert!(taken > 5000);
    }
}
