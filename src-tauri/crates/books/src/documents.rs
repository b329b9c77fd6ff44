//! Drafts and issued documents, as they are loaded, listed and shown.

use einmal_billing::calendar::{Day, Instant, Period};
use einmal_billing::document::{Document, DocumentKind, Issued, Line, Measure, VatShare};
use einmal_billing::draft::hold::Hold;
use einmal_billing::draft::{Draft, Drafter};
use einmal_billing::history::History;
use einmal_billing::issue;
use einmal_billing::money::{Currency, Money, Rate};
use einmal_billing::party::{Buyer, Issuer};
use einmal_billing::posting::Posting;
use einmal_billing::setup::Setup;
use einmal_billing::tax::Tax;
use einmal_billing::unit::UnitKey;
use einmal_billing::usage::Scope;
use foldhash::HashMap;
use serde::Serialize;
use ts_rs::TS;

use crate::correct::Standing;
use crate::error::{Error, Result};
use crate::ledger::{self, LedgerRow};
use crate::run::run_id;
use crate::store::{Db, Json};
use crate::{Books, Caller, close, decisions};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum DocumentStatus {
    Draft,
    Issued,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    Einmal,
}

/// Amounts on credit notes and cancellations are positive.
#[derive(Clone, Debug, Serialize, TS)]
pub struct DocumentView {
    pub id: String,
    pub number: Option<String>,
    pub kind: DocumentKind,
    pub status: DocumentStatus,
    pub origin: Origin,
    pub customer: String,
    pub customer_name: String,
    pub period: Period,
    pub issued_on: Option<Day>,
    pub booked_on: Option<Day>,
    pub due_on: Option<Day>,
    pub currency: Currency,
    pub net: Money,
    pub tax: Money,
    pub gross: Money,
    pub vat: Vec<VatShare>,
    /// How much of the currency one euro buys.
    pub per_euro: Option<String>,
    pub tax_in_euros: Money,
    pub order_number: Option<String>,
    /// The note, while the invoice is disputed.
    pub dispute: Option<String>,
    pub corrects: Option<String>,
    /// The number of its issued cancellation.
    pub cancelled_by: Option<String>,
    pub concession: bool,
    /// Given if a person asked for it.
    pub reason: Option<String>,
    pub run_id: String,
    /// A draft cannot be issued before this.
    pub issuable_at: Option<Instant>,
    pub holds: Vec<HoldView>,
    pub lines: Vec<LineView>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct HoldView {
    pub hold: Hold,
    pub text: String,
    pub can_be_released: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct LineView {
    pub item: String,
    pub name: String,
    pub note: Option<String>,
    pub unit_key: UnitKey,
    pub first_day: Day,
    pub last_day: Day,
    pub quantity: String,
    pub measure: Measure,
    pub rate: Rate,
    pub net: Money,
    pub tax: Tax,
    pub corrects_line: Option<usize>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct DocumentDetail {
    pub document: DocumentView,
    /// None on a draft that is held for missing data.
    pub seller: Option<Issuer>,
    pub buyer: Option<Buyer>,
    /// For each line, the most that can still be credited.
    pub creditable: Vec<Money>,
    /// Its credit notes and its cancellation, drafts too.
    pub corrections: Vec<DocumentView>,
    /// For a correction: what it leaves of its invoice.
    pub standing: Option<Standing>,
    /// For a draft, those that issuing it today would make.
    pub postings: Vec<LedgerRow>,
}

impl From<&Line> for LineView {
    fn from(line: &Line) -> Self {
        Self {
            item: line.item.clone(),
            name: line.name.clone(),
            note: line.note.clone(),
            unit_key: line.unit.clone(),
            first_day: line.days.first_day,
            last_day: line.days.last_day,
            quantity: line.quantity.normalize().to_string(),
            measure: line.measure,
            rate: line.rate,
            net: line.net,
            tax: line.tax,
            corrects_line: line.corrects_line,
        }
    }
}

impl DocumentView {
    fn new(document: &Document, run: u64, customer_name: &str) -> Self {
        Self {
            id: document.id.clone(),
            number: None,
            kind: document.kind,
            status: DocumentStatus::Draft,
            origin: Origin::Einmal,
            customer: document.customer.clone(),
            customer_name: customer_name.to_owned(),
            period: document.period,
            issued_on: None,
            booked_on: None,
            due_on: None,
            currency: document.currency,
            net: document.net(),
            tax: document.tax(),
            gross: document.gross(),
            vat: document.vat.clone(),
            per_euro: document.per_euro.map(|rate| rate.to_string()),
            tax_in_euros: document.tax_in_euros(),
            order_number: document.order_number.clone(),
            dispute: None,
            corrects: document.corrects.as_ref().map(|invoice| invoice.number.clone()),
            cancelled_by: None,
            concession: document.concession,
            reason: document.reason.clone(),
            run_id: run_id(run),
            issuable_at: None,
            holds: Vec::new(),
            lines: document.lines.iter().map(LineView::from).collect(),
        }
    }

    fn of_draft((Json(draft), run): (Json<Draft>, u64), setup: &Setup) -> Self {
        let holds = draft.holds.into_iter().map(|hold| HoldView {
            text: hold.to_string(),
            can_be_released: hold.can_be_released(),
            hold,
        });
        let view = Self::new(&draft.document, run, setup.customer_name(&draft.document.customer));
        Self { issuable_at: draft.due_at, holds: holds.collect(), ..view }
    }

    fn of_issued((Json(issued), run): (Json<Issued>, u64)) -> Self {
        Self {
            status: DocumentStatus::Issued,
            issued_on: Some(issued.issued_on),
            booked_on: Some(issued.booked_on),
            due_on: issued.due_on,
            number: Some(issued.number),
            ..Self::new(&issued.document, run, &issued.buyer.party.name)
        }
    }

    pub(crate) fn scope(&self) -> Scope {
        Scope { period: self.period, customer: self.customer.clone() }
    }

    /// Whether `id` is its id or its number.
    pub(crate) fn is(&self, id: &str) -> bool {
        self.id == id || self.number.as_deref() == Some(id)
    }
}

fn views(
    db: &mut Db,
    issued: Vec<(Json<Issued>, u64)>,
    drafts: Vec<(Json<Draft>, u64)>,
    setup: &Setup,
) -> Result<Vec<DocumentView>> {
    let mut disputes = decisions::disputes(db)?;
    let mut views: Vec<_> = issued.into_iter().map(DocumentView::of_issued).collect();
    let cancellations = views.iter().filter(|view| view.kind == DocumentKind::Cancellation);
    let mut cancelled: HashMap<_, _> =
        cancellations.map(|view| (view.corrects.clone(), view.number.clone())).collect();
    for view in &mut views {
        view.cancelled_by = cancelled.remove(&view.number).flatten();
        view.dispute = view.number.as_ref().and_then(|number| disputes.remove(number)).flatten();
    }
    views.extend(drafts.into_iter().map(|row| DocumentView::of_draft(row, setup)));
    Ok(views)
}

/// Issued ones in their order, then drafts.
pub(crate) fn in_scope(db: &mut Db, setup: &Setup, scope: &Scope) -> Result<Vec<DocumentView>> {
    let key = || (scope.period, &scope.customer);
    let issued =
        "SELECT body, run FROM documents WHERE period = $1 AND customer = $2 ORDER BY place";
    let drafts = "SELECT body, run FROM drafts WHERE period = $1 AND customer = $2 ORDER BY place";
    let (issued, drafts) = (db.all(issued, key())?, db.all(drafts, key())?);
    views(db, issued, drafts, setup)
}

/// Oldest first.
pub(crate) fn issued_in(db: &mut Db, scope: &Scope) -> Result<Vec<Issued>> {
    let sql = "SELECT body FROM documents WHERE period = $1 AND customer = $2 ORDER BY place";
    Ok(db.all(sql, (scope.period, &scope.customer))?.into_iter().map(|Json(it)| it).collect())
}

/// By number or id.
pub(crate) fn scope_of(db: &mut Db, id: &str) -> Result<Option<Scope>> {
    let sql = "SELECT period, customer FROM documents WHERE number = $1 OR id = $1
               UNION ALL SELECT period, customer FROM drafts WHERE id = $1";
    Ok(db.optional(sql, id)?.map(|(period, customer)| Scope { period, customer }))
}

/// By number or id.
pub(crate) fn view(db: &mut Db, setup: &Setup, id: &str) -> Result<DocumentView> {
    let siblings = scope_of(db, id)?.map(|scope| in_scope(db, setup, &scope)).transpose()?;
    let found = siblings.into_iter().flatten().find(|view| view.is(id));
    found.ok_or_else(|| Error::not_found("document", id))
}

pub(crate) fn draft(db: &mut Db, id: &str) -> Result<Option<Draft>> {
    Ok(db.optional("SELECT body FROM drafts WHERE id = $1", id)?.map(|Json(draft)| draft))
}

impl Books {
    /// Issued ones in their order, then drafts.
    pub fn documents(&self, period: Option<Period>) -> Result<Vec<DocumentView>> {
        self.store.read(|db| {
            let issued = "SELECT body, run FROM documents
                          WHERE period BETWEEN COALESCE($1, '') AND COALESCE($1, '9') ORDER BY place";
            let drafts = "SELECT body, run FROM drafts
                          WHERE period BETWEEN COALESCE($1, '') AND COALESCE($1, '9')
                          ORDER BY period, customer, place";
            let (issued, drafts, setup) = (db.all(issued, period)?, db.all(drafts, period)?, self.setup(db)?);
            views(db, issued, drafts, &setup)
        })
    }

    /// By number or id.
    pub fn document(&self, caller: &Caller, id: &str) -> Result<DocumentDetail> {
        self.store.read(|db| self.detail(db, caller, id))
    }

    pub(crate) fn detail(&self, db: &mut Db, caller: &Caller, id: &str) -> Result<DocumentDetail> {
        let setup = self.setup(db)?;
        let (document, frozen) = (view(db, &setup, id)?, self.frozen(db, caller, id)?);
        let (scope, number) = (document.scope(), document.number.as_deref());
        let mut corrections = in_scope(db, &setup, &scope)?;
        let standing = Standing::after(&document, &corrections);
        corrections.retain(|it| number.is_some() && it.corrects.as_deref() == number);

        let (issued, decisions) = (issued_in(db, &scope)?, decisions::of(db, &scope)?);
        let mut history = History::new(&issued, &decisions);
        Drafter { setup: &setup, scope: &scope }.add_open_requests(&mut history);
        let invoice = frozen.as_ref().filter(|_| number.is_some() && !document.kind.is_credit());
        let most = |line| invoice.map_or(Money::ZERO, |invoice| history.creditable(invoice, line));
        let creditable = (1..=document.lines.len()).map(most).collect();

        let postings = match number {
            Some(number) => ledger::postings_of(db, number)?,
            None => frozen.iter().flat_map(|draft| Posting::of(draft, setup.accounts())).collect(),
        };
        let postings = ledger::rows(&setup, number, &document.customer_name, &postings);
        let (seller, buyer) = frozen.map(|it| (it.seller, it.buyer)).unzip();
        Ok(DocumentDetail { document, seller, buyer, creditable, corrections, standing, postings })
    }

    /// An issued document, or a draft as it would be issued on its first possible day, without a
    /// number. None for a draft that lacks data.
    pub(crate) fn frozen(&self, db: &mut Db, caller: &Caller, id: &str) -> Result<Option<Issued>> {
        let scope = scope_of(db, id)?.ok_or_else(|| Error::not_found("document", id))?;
        let issued = issued_in(db, &scope)?;
        let Some(Draft { document, due_at, .. }) = draft(db, id)? else {
            return Ok(issued.into_iter().find(|it| it.number == id || it.document.id == id));
        };
        let (setup, closed) = (self.setup(db)?, close::closed_through(db)?);
        let day = setup.calendar().day(due_at.unwrap_or(caller.now).max(caller.now));
        Ok(issue::issue(document, String::new(), day, closed, &setup, &History::new(&issued, &[]))
            .ok())
    }
}
