#![no_main]

use einmal_formats::table::time::{Written, Zone};
use einmal_formats::table::{DateOrder, NumberStyle, Style, number};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for value in text.split(['\n', ';', '\t', '"']) {
        for style in NumberStyle::BOTH {
            if let Some(number) = number::read(value).in_style(Some(style)) {
                assert_eq!(number::exact(&number.to_string()), Some(number));
            }
        }
        for order in DateOrder::BOTH {
            if let Some(written) = Written::read(value).in_style(Some(order)) {
                written.at(text).unwrap_or(written).place(einmal_fuzz::BERLIN);
            }
        }
        number::is_rounded(value);
        Zone::read(value);
    }
});
