//! datev
