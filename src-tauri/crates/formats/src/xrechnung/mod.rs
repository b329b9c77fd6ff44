//! XRechnung 3.0, the German form of the European e-invoice (EN 16931).

mod cii;
pub(crate) mod terms;
mod ubl;
mod xml;

pub use cii::cii;
pub use ubl::ubl;
