//! xrechnung
