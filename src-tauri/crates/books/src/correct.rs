//! Corrections that a person asks for: credits, cancellations, adjustments and disputes.

use einmal_billing::alert::Cause;
use einmal_billing::calendar::Period;
use einmal_billing::decision::{Correction, Decision, Request};
use einmal_billing::digest;
use einmal_billing::draft::Drafter;
use einmal_billing::history::History;
use einmal_billing::money::Money;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::documents::{self, DocumentDetail, DocumentView};
use crate::drafts::discard_key;
use crate::error::{self, Code, Error, Result};
use crate::store::{Db, Json};
use crate::{Books, Caller, audit, decisions, render};

#[derive(Clone, Debug, Deserialize, TS)]
pub struct Correct {
    /// The invoice's.
    pub number: String,
    pub correction: Correction,
    /// The customer reads it.
    pub reason: String,
    pub cause: Option<Cause>,
    /// The same key, or with none the same request, gives the same credit note again.
    pub key: Option<String>,
}

/// All that a person should see before issuing a correction today.
#[derive(Clone, Debug, Serialize, TS)]
pub struct CorrectionPreview {
    #[serde(flatten)]
    pub standing: Standing,
    /// The month whose revenue and VAT it lowers. None while its draft lacks data.
    pub vat_month: Option<Period>,
    pub draft: DocumentDetail,
    /// The finished document, as SVG.
    pub pages: Vec<String>,
}

/// What a correction leaves of its invoice.
#[derive(Clone, Copy, Debug, Serialize, TS)]
pub struct Standing {
    pub billed: Totals,
    /// By other corrections, issued or asked for.
    pub credited: Totals,
    pub remaining: Totals,
}

impl Standing {
    /// `siblings` are all documents of the correction's customer and period.
    pub(crate) fn after(correction: &DocumentView, siblings: &[DocumentView]) -> Option<Self> {
        let number = correction.corrects.as_ref()?;
        let billed = Totals::of([siblings.iter().find(|it| it.is(number))?]);
        let others = siblings
            .iter()
            .filter(|it| it.corrects == correction.corrects && it.id != correction.id);
        let credited = Totals::of(others.filter(|it| it.number.is_some() || it.reason.is_some()));
        Some(Self {
            billed,
            credited,
            remaining: billed.less(credited).less(Totals::of([correction])),
        })
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, TS)]
pub struct Totals {
    pub net: Money,
    pub tax: Money,
    pub gross: Money,
}

impl Totals {
    fn of<'a>(documents: impl IntoIterator<Item = &'a DocumentView>) -> Self {
        documents.into_iter().fold(Self::default(), |sum, it| Self {
            net: sum.net + it.net,
            tax: sum.tax + it.tax,
            gross: sum.gross + it.gross,
        })
    }

    fn less(self, other: Self) -> Self {
        Self {
            net: self.net - other.net,
            tax: self.tax - other.tax,
            gross: self.gross - other.gross,
        }
    }
}

impl Correct {
    /// An invoice has one cancellation, whoever asks for it and why.
    fn key(&self) -> String {
        match (&self.correction, &self.key) {
            (Correction::Cancel { .. }, _) => format!("cancel {}", self.number),
            (_, Some(key)) => format!("credit {key}"),
            (credit, None) => digest::id("credit", &(&self.number, credit, self.reason.trim())),
        }
    }
}

impl Books {
    /// Drafts the credit note or cancellation, and issues nothing.
    pub fn correct(&self, caller: &Caller, correct: &Correct) -> Result<DocumentView> {
        self.finish_abandoned_imports(caller)?;
        self.store.write(|db| {
            let (id, setup) = (self.request(db, caller, correct)?, self.setup(db)?);
            documents::view(db, &setup, &id)
        })
    }

    /// Drafts it in a transaction that is rolled back.
    pub fn preview_correction(
        &self,
        caller: &Caller,
        correct: &Correct,
    ) -> Result<CorrectionPreview> {
        self.catch_up(caller)?;
        self.store.rehearse(|db| {
            let id = self.request(db, caller, correct)?;
            let (draft, frozen) = (self.detail(db, caller, &id)?, self.frozen(db, caller, &id)?);
            Ok(CorrectionPreview {
                standing: draft
                    .standing
                    .ok_or_else(|| Error::not_found("invoice", &correct.number))?,
                vat_month: frozen.as_ref().map(|it| Period::of(it.booked_on)),
                pages: frozen.map(|it| render::pages(db, &it)).transpose()?.unwrap_or_default(),
                draft,
            })
        })
    }

    /// Gives the id of its document.
    fn request(&self, db: &mut Db, caller: &Caller, correct: &Correct) -> Result<String> {
        let Correct { number, correction, cause, .. } = correct.clone();
        let (key, reason) = (correct.key(), error::reason(&correct.reason)?);
        let scope = documents::scope_of(db, &number)?
            .ok_or_else(|| Error::not_found("invoice", &number))?;
        let (draft, earlier) = request_with_key(db, &key)?;
        if let Some(earlier) = earlier {
            if earlier.invoice != number || earlier.correction != correction {
                return Err(asked_otherwise(&earlier));
            }
            return audit::prevented(db, caller, "correction", &draft).map(|()| draft);
        }
        let request = Request {
            draft: draft.clone(),
            key,
            invoice: number,
            reason: reason.into(),
            cause,
            correction,
        };
        let (issued, decisions) = (documents::issued_in(db, &scope)?, decisions::of(db, &scope)?);
        let (mut history, setup) = (History::new(&issued, &decisions), self.setup(db)?);
        let drafter = Drafter { setup: &setup, scope: &scope };
        drafter.add_open_requests(&mut history);
        (drafter.requested(&request, &history))
            .map_err(|refusal| Error::new(Code::CorrectionRefused, refusal.to_string()))?;
        decisions::record(db, caller, &scope, &draft, &Decision::Request(request), reason)?;
        self.redraft(db, caller, &[scope])?;
        Ok(draft)
    }

    /// Marks an invoice as disputed, or settles the dispute. Either way the note says why.
    pub fn dispute(
        &self,
        caller: &Caller,
        number: &str,
        disputed: bool,
        note: &str,
    ) -> Result<DocumentView> {
        let note = error::reason(note)?;
        self.store.write(|db| {
            let setup = self.setup(db)?;
            let invoice = documents::view(db, &setup, number)?;
            if invoice.kind.is_credit() || invoice.number.as_deref() != Some(number) {
                return Err(Error::new(
                    Code::InvalidRequest,
                    format!("{number} is not an issued invoice."),
                ));
            }
            let marked = disputed.then(|| note.to_owned());
            if invoice.dispute != marked {
                let scope = invoice.scope();
                let key = format!("dispute {number} {}", decisions::of(db, &scope)?.len() + 1);
                let decision = Decision::Dispute { invoice: number.into(), note: marked };
                decisions::record(db, caller, &scope, &key, &decision, note)?;
            }
            documents::view(db, &setup, number)
        })
    }
}

/// The id of the key's draft, and the request if it was made before. A discard frees the key.
fn request_with_key(db: &mut Db, key: &str) -> Result<(String, Option<Request>)> {
    let mut decision =
        |key: &str| db.optional::<Json<Decision>>("SELECT body FROM decisions WHERE key = $1", key);
    let mut discarded = 0_u32;
    loop {
        let draft = digest::id("doc", &(key, discarded));
        match decision(&draft)? {
            Some(_) if decision(&discard_key(&draft))?.is_some() => discarded += 1,
            Some(Json(Decision::Request(request))) => return Ok((draft, Some(request))),
            _ => return Ok((draft, None)),
        }
    }
}

fn asked_otherwise(earlier: &Request) -> Error {
    let Request { invoice, correction, .. } = earlier;
    let cause = match correction {
        Correction::Credit { .. } => format!("This key was used for another credit, on {invoice}."),
        Correction::Cancel { reissue: true } => {
            format!("{invoice} has a cancellation with reissue.")
        }
        Correction::Cancel { reissue: false } => {
            format!("{invoice} has a cancellation without reissue.")
        }
    };
    Error::new(Code::CorrectionRefused, cause)
}
