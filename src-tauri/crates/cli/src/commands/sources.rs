//! The health of the programs that send usage.

use einmal_books::Result;

use super::Desk;
use crate::output::Column::{Left, Right};
use crate::output::{Exit, or_blank, row};

pub fn health(desk: &Desk, days: u16) -> Result<Exit> {
    let sources = desk.call(|books, caller| books.source_health(caller, days))?;
    let delay = |seconds: Option<u64>| {
        or_blank(seconds.map(|it| format!("{}:{:02}:{:02}", it / 3600, it / 60 % 60, it % 60)))
    };
    desk.out.answer(&sources, |page| {
        if sources.is_empty() {
            page.line("No source has delivered yet.");
        }
        for source in &sources {
            page.heading(format_args!("{}, last delivery on {}", source.source, source.last_day));
            source.signals.iter().for_each(|signal| page.line(format_args!("! {}", signal.text)));
            page.table(
                [
                    Left("Day"),
                    Right("Rows"),
                    Right("Repeats %"),
                    Right("Conflicts %"),
                    Right("Late %"),
                    Right("Rejected %"),
                    Right("Mean delay"),
                    Right("Longest"),
                ],
                source.days.iter().map(|it| {
                    let rates = it.rates;
                    row![
                        it.day,
                        it.counts.rows(),
                        rates.repeats,
                        rates.conflicts,
                        rates.late,
                        rates.rejected,
                        delay(it.mean_delay_seconds),
                        delay(it.longest_delay_seconds)
                    ]
                }),
            );
        }
    })
}
