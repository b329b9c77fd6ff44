//! XRechnung 3.0, the German form of the European e-invoice (EN 16931).

mod terms;
mod ubl;
mod xml;

pub use ubl::ubl;
