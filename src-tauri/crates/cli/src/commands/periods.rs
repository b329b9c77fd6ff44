//! The steps of a month: run, issue and close.

use einmal_books::Result;
use einmal_books::billing::calendar::Period;
use einmal_books::finalize::Finalize;
use einmal_books::periods::{NextStep, PeriodSummary};

use super::Desk;
use crate::output::Column::{Left, Right};
use crate::output::{Exit, or_blank, row, words};

pub fn list(desk: &Desk) -> Result<Exit> {
    let overview = desk.call(|books, caller| books.overview(caller))?;
    desk.out.answer(&overview.periods, |page| {
        page.table(
            [
                Left("Period"),
                Left("State"),
                Right("Billed"),
                Right("Drafted"),
                Right("At stake"),
                Right("Documents"),
                Right("Drafts"),
                Right("Alerts"),
                Left("Next step"),
            ],
            overview.periods.iter().map(|it| {
                row![
                    it.period,
                    words(it.state),
                    it.billed,
                    it.drafted,
                    it.at_stake,
                    it.documents,
                    it.drafts,
                    it.open_alerts,
                    words(it.next_step)
                ]
            }),
        );
        if let Some(command) = overview.periods.iter().rev().find_map(next_command) {
            page.next(format_args!("einmal {command}"));
        }
    })
}

fn next_command(&PeriodSummary { period, next_step, .. }: &PeriodSummary) -> Option<String> {
    Some(match next_step {
        NextStep::Run => format!("run {period}"),
        NextStep::ReviewAlerts => format!("alerts list --period {period}"),
        NextStep::Issue => format!("finalize {period}"),
        NextStep::AssignUsage => format!("unassigned {period}"),
        NextStep::SeeHeldDrafts => format!("documents list --period {period}"),
        NextStep::Close => format!("close {period}"),
        NextStep::Export => format!("export datev {period} --out DIR"),
        NextStep::Wait | NextStep::Done => return None,
    })
}

pub fn unassigned(desk: &Desk, period: Option<Period>) -> Result<Exit> {
    let unassigned = desk.books.unassigned(period)?;
    desk.out.answer(&unassigned, |page| {
        page.table(
            [Left("Period"), Left("Account"), Left("Metric"), Right("Events"), Left("Why")],
            unassigned.iter().map(|it| {
                row![it.period, it.usage.account, it.usage.metric, it.usage.events, it.text]
            }),
        );
        if !unassigned.is_empty() {
            page.next("add what is missing with einmal setup apply FILE, then einmal run");
        }
    })
}

pub fn run(desk: &Desk, period: Option<Period>) -> Result<Exit> {
    let run = desk.call(|books, caller| books.run(caller, period))?;
    desk.out.answer(&run, |page| {
        page.table(
            [
                Left("Run"),
                Right("Drafts"),
                Right("Held"),
                Right("Open alerts"),
                Right("Unassigned events"),
            ],
            [row![run.run_id, run.drafts, run.held, run.open_alerts, run.unassigned]],
        );
        page.next(match (run.open_alerts, run.unassigned, run.drafts) {
            (1.., _, _) => "einmal alerts list".into(),
            (_, 1.., _) => "einmal unassigned".into(),
            (_, _, 1..) => format!("einmal finalize {}", or_blank(period)),
            _ => "einmal periods".into(),
        });
    })
}

pub fn finalize(desk: &Desk, request: &Finalize) -> Result<Exit> {
    let done = desk.call(|books, caller| books.finalize(caller, request))?;
    desk.out.answer_and_flag(&done, !done.held.is_empty(), |page| {
        page.heading("Issued");
        if done.issued.is_empty() {
            page.line("None.");
        }
        done.issued.iter().for_each(|number| page.line(number));
        if done.not_due > 0 {
            page.heading(format_args!("Drafts that are not yet due: {}", done.not_due));
        }
        page.next("einmal periods");
        if let Some(first) = done.held.first() {
            page.heading("Held");
            page.table(
                [Left("Draft"), Left("Customer"), Left("Why")],
                done.held.iter().map(|it| row![it.id, it.customer, it.reason]),
            );
            page.next(format_args!("einmal documents show {}", first.id));
        }
    })
}

pub fn close(desk: &Desk, period: Period, reason: Option<&str>) -> Result<Exit> {
    let closed = desk.call(|books, caller| books.close(caller, period, reason))?;
    desk.out.answer(&closed, |page| {
        let state = if closed.already_closed { "was already" } else { "is now" };
        page.line(format_args!("{period} {state} closed."));
        for blocker in &closed.overridden {
            page.line(format_args!("Overridden: {}", blocker.text));
        }
        page.next(format_args!("einmal export datev {period} --out DIR"));
    })
}
