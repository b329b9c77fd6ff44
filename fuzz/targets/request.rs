#![no_main]

use einmal_formats::events::{read_form, read_json};
use einmal_fuzz::{check_row, context};

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    read_json(body, &context()).iter().flatten().for_each(check_row);
    read_form(body, &context()).iter().for_each(check_row);
});
