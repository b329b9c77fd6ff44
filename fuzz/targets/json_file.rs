#![no_main]

// The first line makes it a JSON file, whatever follows.
libfuzzer_sys::fuzz_target!(|data: &[u8]| einmal_fuzz::check_file(&[b"[]\n", data].concat()));
