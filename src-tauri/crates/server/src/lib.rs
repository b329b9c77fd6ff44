//! Takes usage over HTTP.
