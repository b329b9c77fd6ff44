//! Everything that the page can ask for. Its TypeScript types are generated from this table.

use std::path::PathBuf;

use einmal_books::adjust::{Adjust, Adjusted};
use einmal_books::alerts::{Alert, AlertDetail};
use einmal_books::audit::AuditEntry;
use einmal_books::billing::calendar::Period;
use einmal_books::billing::usage::Position;
use einmal_books::check::Check;
use einmal_books::close::Closed;
use einmal_books::correct::{Correct, CorrectionPreview};
use einmal_books::deliveries::{Delivery, EventStory};
use einmal_books::documents::{DocumentDetail, DocumentView};
use einmal_books::drafts::DraftAction;
use einmal_books::export::{Exported, Format, Selection};
use einmal_books::finalize::{Finalize, Finalized};
use einmal_books::health::SourceHealth;
use einmal_books::ingest::{ImportReport, Preview, RejectedRow, UsageFile, Withdrawn};
use einmal_books::ledger::Balance;
use einmal_books::periods::{Overview, PeriodDetail};
use einmal_books::review::Review;
use einmal_books::run::RunReport;
use einmal_books::setup::SetupApplied;
use einmal_books::tokens::{NewToken, Token};
use einmal_books::trace::Trace;
use einmal_books::{Books, Code, Error, Result};
use serde::Deserialize;
use serde_json::Value;

use crate::call::Call;
use crate::files::{self, FoundUsage, Pick};
use crate::session::SessionView;

macro_rules! commands {
    (|$call:ident, $caller:ident| $($name:ident($($arg:ident: $type:ty),*) -> $answer:ty = $body:expr;)*) => {
        /// The answer, as JSON.
        pub fn answer($call: &Call, name: &str, args: Value) -> Result<String> {
            let $caller = &$call.caller;
            let invalid = |cause: String| Error::new(Code::InvalidRequest, cause);
            match name {
                $(stringify!($name) => {
                    #[derive(Deserialize)]
                    struct Args { $($arg: $type),* }
                    let Args { $($arg),* } = serde_json::from_value(args)
                        .map_err(|problem| invalid(format!("{problem}.")))?;
                    let answer: $answer = $body;
                    Ok(serde_json::to_string(&answer)?)
                })*
                _ => Err(invalid(format!("There is no command \"{name}\"."))),
            }
        }

        #[cfg(test)]
        pub fn describe(module: &mut crate::typescript::Module) {
            $(
                let args = [$((stringify!($arg), module.name::<$type>())),*];
                module.command::<$answer>(stringify!($name), &args);
            )*
        }
    };
}

commands! { |call, caller|
    session() -> SessionView = call.session().view();
    create_books(path: PathBuf) -> SessionView = call.session().take(Books::init(&path, caller)?);
    open_books(path: PathBuf) -> SessionView = call.session().take(Books::open(&path)?);
    open_demo() -> SessionView = call.session().take_demo(caller)?;
    leave_books() -> SessionView = call.session().leave();
    cancel_work(work: u32) -> () = call.session().cancel(work);

    choose(title: String, pick: Pick) -> Vec<PathBuf> = files::choose(&call.window, &title, pick);
    usage_in(paths: Vec<PathBuf>) -> FoundUsage = files::usage_in(&paths)?;
    save_example_setup(path: PathBuf) -> () = files::save_example_setup(&path)?;

    version() -> u64 = call.books()?.version()?;
    overview() -> Overview = call.books()?.overview(caller)?;
    period(period: Period) -> PeriodDetail = call.books()?.period(caller, period)?;
    run(period: Option<Period>) -> RunReport = call.books()?.run(caller, period)?;

    apply_setup(path: PathBuf, retroactive: Option<String>) -> SetupApplied =
        call.books()?.apply_setup(caller, &path, retroactive.as_deref())?;
    preview_setup(path: PathBuf) -> SetupApplied = call.books()?.preview_setup(caller, &path)?;
    preview(file: UsageFile) -> Preview = call.books()?.preview(caller, &file)?;
    import_events(files: Vec<UsageFile>) -> ImportReport =
        call.books()?.import_events(caller, &files)?;
    deliveries(before: Option<u32>, files_only: bool, limit: u32) -> Vec<Delivery> =
        call.books()?.deliveries(before, files_only, limit)?;
    rejections(delivery: u32, limit: usize) -> Vec<RejectedRow> =
        call.books()?.rejections(delivery, limit)?;
    save_rejected_rows(delivery: u32, folder: PathBuf) -> PathBuf =
        call.books()?.save_rejected_rows(delivery, &folder)?;
    withdraw(delivery: u32, reason: String) -> Withdrawn =
        call.books()?.withdraw(caller, delivery, &reason)?;
    source_health(days: u16) -> Vec<SourceHealth> = call.books()?.source_health(caller, days)?;

    server_address() -> Option<String> = call.session().server_address();
    start_server(port: u16) -> () = call.session().start_server(port)?;
    stop_server() -> () = call.session().stop_server();
    tokens() -> Vec<Token> = call.books()?.tokens()?;
    create_token(name: String, source: Option<String>) -> NewToken =
        call.books()?.create_token(caller, &name, source.as_deref())?;
    revoke_token(name: String) -> () = call.books()?.revoke_token(caller, &name)?;

    alerts(period: Option<Period>) -> Vec<Alert> = call.books()?.alerts(period)?;
    alert(id: String) -> AlertDetail = call.books()?.alert(&id)?;
    review(review: Review) -> Vec<Alert> = call.books()?.review(caller, &review)?;

    documents(period: Option<Period>) -> Vec<DocumentView> =
        without_lines(call.books()?.documents(period)?);
    document(id: String) -> DocumentDetail = call.books()?.document(caller, &id)?;
    finalize(request: Finalize) -> Finalized = call.books()?.finalize(caller, &request)?;
    pages(id: String) -> Vec<String> = call.books()?.pages(caller, &id)?;
    preview_correction(correct: Correct) -> CorrectionPreview =
        call.books()?.preview_correction(caller, &correct)?;
    correct(correct: Correct) -> DocumentView = call.books()?.correct(caller, &correct)?;
    adjust(adjust: Adjust) -> Adjusted = call.books()?.adjust(caller, &adjust)?;
    dispute(number: String, disputed: bool, note: String) -> DocumentView =
        call.books()?.dispute(caller, &number, disputed, &note)?;
    decide_draft(id: String, action: DraftAction, reason: String) -> Option<DocumentView> =
        call.books()?.decide_draft(caller, &id, action, &reason)?;

    trace(id: String, page: usize) -> Trace = call.books()?.trace(caller, &id, page)?;
    event(id: String) -> Vec<EventStory> = call.books()?.event(&id)?;
    raw_payload(at: Position) -> String = call.books()?.raw_payload(at)?;

    check(period: Option<Period>) -> Vec<Check> = call.books()?.check(caller, period)?;
    balances(month: Option<Period>) -> Vec<Balance> = call.books()?.balances(month)?;
    close(month: Period, reason: Option<String>) -> Closed =
        call.books()?.close(caller, month, reason.as_deref())?;
    export_datev(month: Period, folder: PathBuf) -> Exported =
        call.books()?.export_datev(caller, month, &folder)?;
    export_documents(selection: Selection, format: Format, folder: PathBuf) -> Exported =
        call.books()?.export_documents(caller, &selection, format, &folder)?;
    audit_log(before: Option<u64>, limit: u32) -> Vec<AuditEntry> =
        call.books()?.audit_log(before, limit)?;
}

/// Lines are most of a list's bytes, and no list shows them.
fn without_lines(mut documents: Vec<DocumentView>) -> Vec<DocumentView> {
    documents.iter_mut().for_each(|document| document.lines.clear());
    documents
}
