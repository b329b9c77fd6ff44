//! Drafts and issued documents, as they are loaded, listed and shown.

use einmal_billing::calendar::{Day, Instant, Period};
use einmal_billing::document::{Document, DocumentKind, Issued, Line, Measure, VatShare};
use einmal_billing::draft::Draft;
use einmal_billing::draft::hold::Hold;
use einmal_billing::history::History;
use einmal_billing::issue;
use einmal_billing::money::{Currency, Money, Rate};
use einmal_billing::party::{Buyer, Issuer};
use einmal_billing::posting::Posting;
use einmal_billing::setup::Setup;
use einmal_billing::unit::UnitKey;
use einmal_billing::usage::Scope;
use foldhash::HashMap;
use serde::Serialize;
use ts_rs::TS;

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

    /// Whether `id` is its id or its number.
    pub(crate) fn is(&self, id: &str) -> bool {
        self.id == id || self.number.as_deref() == Some(id)
    }
}

fn views(
    issued: Vec<(Json<Issued>, u64)>,
    drafts: Vec<(Json<Draft>, u64)>,
    setup: &Setup,
) -> Vec<DocumentView> {
    let mut views: Vec<_> = issued.into_iter().map(DocumentView::of_issued).collect();
    let cancellations = views.iter().filter(|view| view.kind == DocumentKind::Cancellation);
    let mut cancelled: HashMap<_, _> =
        cancellations.map(|view| (view.corrects.clone(), view.number.clone())).collect();
    for view in &mut views {
        view.cancelled_by = cancelled.remove(&view.number).flatten();
    }
    views.extend(drafts.into_iter().map(|row| DocumentView::of_draft(row, setup)));
    views
}

/// Issued ones in their order, then drafts.
pub(crate) fn in_scope(db: &mut Db, setup: &Setup, scope: &Scope) -> Result<Vec<DocumentView>> {
    let key = || (scope.period, &scope.customer);
    let issued =
        "SELECT body, run FROM documents WHERE period = $1 AND customer = $2 ORDER BY place";
    let drafts = "SELECT body, run FROM drafts WHERE period = $1 AND customer = $2 ORDER BY place";
    Ok(views(db.all(issued, key())?, db.all(drafts, key())?, setup))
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
            Ok(views(db.all(issued, period)?, db.all(drafts, period)?, &*self.setup(db)?))
        })
    }

    /// By number or id.
    pub fn document(&self, caller: &Caller, id: &str) -> Result<DocumentDetail> {
        self.store.read(|db| {
            let setup = self.setup(db)?;
            let document = view(db, &setup, id)?;
            let scope = Scope { period: document.period, customer: document.customer.clone() };
            let mut corrections = in_scope(db, &setup, &scope)?;
            corrections.retain(|it| it.corrects.is_some() && it.corrects == document.number);

            let (issued, decisions) = (issued_in(db, &scope)?, decisions::of(db, &scope)?);
            let mut history = History::new(&issued, &decisions);
            let mut creditable = vec![Money::ZERO; document.lines.len()];
            let frozen = match draft(db, &document.id)? {
                Some(Draft { document: draft, due_at, .. }) => {
                    let day = setup.calendar().day(due_at.unwrap_or(caller.now).max(caller.now));
                    issue::issue(
                        draft,
                        String::new(),
                        day,
                        close::closed_through(db)?,
                        &setup,
                        &history,
                    )
                    .ok()
                }
                None => issued.iter().find(|it| it.document.id == document.id).cloned(),
            };
            let postings = match (&frozen, &document.number) {
                (Some(invoice), Some(number)) => {
                    history.add_open_requests(&scope);
                    for (line, most) in
                        (1..).zip(&mut creditable).filter(|_| !document.kind.is_credit())
                    {
                        *most = history.creditable(invoice, line);
                    }
                    ledger::postings_of(db, number)?
                }
                (Some(draft), None) => Posting::of(draft, setup.accounts()),
                (None, _) => Vec::new(),
            };
            let postings = ledger::rows(
                &setup,
                document.number.as_deref(),
                &document.customer_name,
                &postings,
            );
            let (seller, buyer) = frozen.map(|it| (it.seller, it.buyer)).unzip();
            Ok(DocumentDetail { document, seller, buyer, creditable, corrections, postings })
        })
    }
}
