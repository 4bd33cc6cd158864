#![no_main]

hotframe_fuzz::target!(|text| hotframe_fuzz::source::compile("main.b", text));
