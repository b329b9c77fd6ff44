//! Demo books: four months and the current one, made by running the real use cases.
//!
//! The first two months are closed and exported. The third is invoiced, and has a duplicate that
//! was found only afterwards. The fourth has drafts, a conflict and two contracts that overlap.

mod company;

use std::path::Path;

use chrono::TimeDelta;
use einmal_billing::calendar::{Calendar, Day, Period};
use itertools::Itertools;
use serde_json::Value;

use self::company::Company;
use crate::error::{Code, Error, Result};
use crate::finalize::Finalize;
use crate::ingest::UsageFile;
use crate::{Books, Caller};

const ACTOR: &str = "demo";
const CALENDAR: Calendar = Calendar(chrono_tz::Europe::Berlin);

impl Books {
    /// Creates demo books, or opens those that are there.
    pub fn init_demo(path: &Path, caller: &Caller) -> Result<Self> {
        if !path.exists() {
            // Built aside, so that the path never holds half a demo.
            let beside = path.parent().filter(|folder| !folder.as_os_str().is_empty());
            let folder = tempfile::tempdir_in(beside.unwrap_or(Path::new(".")))
                .map_err(|problem| Error::file(path, problem.kind()))?;
            let (built, copy) = (folder.path().join("demo"), folder.path().join("copy"));
            Story::tell(&built, folder.path(), caller)?.store.copy_to(&copy)?;
            if let Err(problem) = tempfile::TempPath::try_from_path(copy)?.persist_noclobber(path)
                && !path.exists()
            {
                return Err(Error::file(path, problem.error));
            }
        }
        let books = Self::open(path)?;
        let founder = books
            .store
            .read(|db| db.optional::<String>("SELECT actor FROM audit_log WHERE id = 1", ()))?;
        if founder.as_deref() != Some(ACTOR) {
            let cause = format!("{} already holds books that are not the demo.", path.display());
            return Err(Error::new(Code::BooksExist, cause).next("Choose another file."));
        }
        Ok(books)
    }
}

struct Story<'a> {
    books: Books,
    folder: &'a Path,
}

/// The accountant, at nine in the morning.
fn on(day: Day) -> Caller {
    Caller::new(ACTOR, CALENDAR.start_of(day) + TimeDelta::hours(9))
}

fn nth_of(month: Period, day: u64) -> Day {
    month.first_day() + chrono::Days::new(day - 1)
}

impl<'a> Story<'a> {
    fn tell(path: &Path, folder: &'a Path, caller: &Caller) -> Result<Books> {
        let today = CALENDAR.day(caller.now);
        let now = Caller::new(ACTOR, caller.now);
        let last = Period::of(today).previous();
        let invoiced = last.previous();
        let first = invoiced.previous().previous();

        let mut company = Company::new(first);
        let story = Self { books: Books::init(path, &on(first.first_day()))?, folder };
        story.set_up(&on(first.first_day()), "setup.toml", &company.setup())?;

        for month in first.through(invoiced) {
            let mut events = company.usage(month.days().iter());
            if month == invoiced {
                events.extend(company.twins_among(&events));
            }
            story.import(&on(nth_of(month.next(), 2)), &format!("usage-{month}.jsonl"), &events)?;
            story.bill(&on(nth_of(month.next(), 3)), month)?;
            if month == first {
                story.correct(&on(nth_of(month.next(), 8)), month, &events)?;
            }
            if month < invoiced {
                story.books.close(&on(nth_of(month.next(), 10)), month, None)?;
                story.books.export_datev(&on(nth_of(month.next(), 10)), month, folder)?;
            }
        }

        // Since the last invoices, usage comes every night. The first file has the days before.
        let mut first_day = last.first_day();
        for day in nth_of(last, 4).iter_days().take_while(|day| *day <= today) {
            let mut events = company.usage(first_day.iter_days().take_while(|used| *used < day));
            if first_day == last.first_day() {
                events.extend(company::resent(&events, "donaufracht", |event, quantity| {
                    event["quantity"] = (quantity / 2).into();
                }));
            }
            let night =
                Caller::new(ACTOR, caller.now.min(CALENDAR.start_of(day) + TimeDelta::hours(2)));
            story.import(&night, &format!("usage-{day}.jsonl"), &events)?;
            first_day = day;
        }
        story.set_up(&now, "upgrade.toml", &company.upgrade(last))?;
        story.set_up(&now, "twin-rule.toml", company::TWIN_RULE)?;
        story.books.run(&now, None)?;
        Ok(story.books)
    }

    fn set_up(&self, caller: &Caller, name: &str, toml: &str) -> Result<()> {
        let path = self.folder.join(name);
        std::fs::write(&path, toml)?;
        self.books.apply_setup(caller, &path, None).map(drop)
    }

    fn import(&self, caller: &Caller, name: &str, events: &[Value]) -> Result<()> {
        let path = self.folder.join(name);
        std::fs::write(&path, events.iter().join("\n"))?;
        self.books.import_events(caller, &[UsageFile::at(path)]).map(drop)
    }

    fn bill(&self, caller: &Caller, month: Period) -> Result<()> {
        self.books.run(caller, Some(month))?;
        self.books
            .finalize(caller, &Finalize { period: Some(month), ..Finalize::default() })
            .map(drop)
    }

    /// After the invoices, one total turns out too high and another was missing.
    fn correct(&self, caller: &Caller, month: Period, events: &[Value]) -> Result<()> {
        let too_high = company::resent(events, "rheinfrisch", |event, quantity| {
            event["corrects"] = std::mem::replace(&mut event["event_id"], "adj_0001".into());
            event["quantity"] = (-quantity / 2).into();
        });
        let missing = company::resent(events, "heidehof", |event, quantity| {
            event["event_id"] = "evt_backfill_01".into();
            event["quantity"] = (quantity * 3).into();
        });
        self.import(
            caller,
            "gateway-corrections.jsonl",
            &too_high.into_iter().chain(missing).collect_vec(),
        )?;
        self.bill(caller, month)
    }
}
