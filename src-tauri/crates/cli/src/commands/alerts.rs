//! Reviewing suspected duplicates.

use einmal_books::Result;
use einmal_books::alerts::{Alert, AlertStatus};
use einmal_books::billing::alert::Cause;
use einmal_books::billing::calendar::Period;
use einmal_books::billing::decision::Verdict;
use einmal_books::billing::rating::overlap::Source;
use einmal_books::review::Review;

use super::{Desk, documents, lineage};
use crate::args::named;
use crate::output::Column::{Left, Right};
use crate::output::{Exit, Page, or_blank, row, time, words};

#[derive(clap::Subcommand)]
pub enum Command {
    /// List alerts, open ones first
    List {
        /// Such as 2026-08 [default: all]
        #[arg(long)]
        period: Option<Period>,
    },
    /// Show an alert's diagnosis and records
    Show { id: String },
    /// Agree that it is a duplicate. This drafts the correction, and issues nothing
    Confirm {
        #[command(flatten)]
        chosen: Chosen,
        /// retry, identity, time_boundary, contract_overlap, rule_overlap, resubmission, producer_fault or other
        #[arg(long, value_parser = named::<Cause>)]
        cause: Cause,
    },
    /// Leave the bill as it is
    Dismiss {
        #[command(flatten)]
        chosen: Chosen,
        /// For the audit log
        #[arg(long)]
        reason: String,
    },
}

#[derive(clap::Args)]
pub struct Chosen {
    /// The alerts' ids
    #[arg(required = true, value_name = "ID")]
    alerts: Vec<String>,
    /// Decide only the group with this event. The others stay open, in a new alert
    #[arg(long = "event", value_name = "ID")]
    events: Vec<String>,
}

pub fn execute(desk: &Desk, command: Command) -> Result<Exit> {
    match command {
        Command::List { period } => list(desk, period),
        Command::Show { id } => show(desk, &id),
        Command::Confirm { chosen, cause } => decide(desk, chosen, Verdict::Confirm { cause }),
        Command::Dismiss { chosen, reason } => decide(desk, chosen, Verdict::Dismiss { reason }),
    }
}

fn list(desk: &Desk, period: Option<Period>) -> Result<Exit> {
    let alerts = desk.books.alerts(period)?;
    desk.out.answer(&alerts, |page| {
        table(page, &alerts);
        if let Some(open) = alerts.iter().find(|alert| alert.status == AlertStatus::Open) {
            page.next(format_args!("einmal alerts show {}", open.id));
        }
    })
}

fn show(desk: &Desk, id: &str) -> Result<Exit> {
    let detail = desk.books.alert(id)?;
    desk.out.answer(&detail, |page| {
        table(page, std::slice::from_ref(&detail.alert));
        page.heading(&detail.alert.diagnosis);
        if let Some(decision) = &detail.decision {
            let verdict = match &decision.verdict {
                Verdict::Confirm { cause } => format!("confirmed, cause: {}", words(cause)),
                Verdict::Dismiss { reason } => format!("dismissed: {reason}"),
            };
            page.line(format_args!("{} {} {verdict}", time(decision.at), decision.actor));
        }
        for (group, n) in detail.groups.iter().zip(1..) {
            page.heading(format_args!("Group {n} of {}", detail.group_count));
            let others = group.others.iter().map(|event| ("in question", event));
            lineage::events(page, [("counts", &group.first)].into_iter().chain(others));
        }
        if !detail.sides.is_empty() {
            let sides = ["gives way", "stays"].into_iter().zip(&detail.sides).map(|(role, it)| {
                let (Source::Contract(id) | Source::OneOff(id)) = &it.source;
                row![role, id, it.name, it.first_day, or_blank(it.last_day)]
            });
            page.table([Left("If confirmed"), Left("Id"), Left("Name"), Left("From"), Left("To")], sides);
        }
        page.heading("Documents");
        documents::table(page, &detail.documents);
        if detail.alert.status == AlertStatus::Open {
            page.next(format_args!(
                "einmal alerts confirm {id} --cause CAUSE, or einmal alerts dismiss {id} --reason TEXT"
            ));
        }
    })
}

fn decide(desk: &Desk, Chosen { alerts, events }: Chosen, verdict: Verdict) -> Result<Exit> {
    let review = Review { alerts, verdict, events, seen: vec![] };
    let decided = desk.call(|books, caller| books.review(caller, &review))?;
    desk.out.answer(&decided, |page| {
        table(page, &decided);
        page.next("einmal periods");
    })
}

pub fn table(page: &mut Page, alerts: &[Alert]) {
    page.table(
        [
            Left("Alert"),
            Left("Kind"),
            Left("Status"),
            Left("Customer"),
            Left("Item"),
            Left("Period"),
            Right("Events"),
            Right("At stake"),
            Left("Currency"),
        ],
        alerts.iter().map(|it| {
            row![
                it.id,
                words(it.kind),
                words(it.status),
                it.customer,
                it.metric,
                it.period,
                it.event_count,
                it.at_stake,
                it.currency
            ]
        }),
    );
}
