//! The guest source, embedded in the binary.

macro_rules! modules {
    (
        $list:ident, $find:ident, $folder:literal, $extension:literal;
        $($path:literal,)*
        $public:ident: $($public_path:literal,)*
    ) => {
        /// The modules that a program is meant to import.
        pub const $public: &[&str] = &[$($public_path),*];

        modules! { $list, $find, $folder, $extension; $($path,)* $($public_path,)* }
    };
    ($list:ident, $find:ident, $folder:literal, $extension:literal; $($path:literal,)*) => {
        pub const $list: &[&str] = &[$($path),*];

        /// The text of a module, by a path such as `std/time`.
        pub fn $find(path: &str) -> Option<&'static str> {
            match path {
                $($path => Some(include_str!(concat!($folder, $path, $extension))),)*
                _ => None,
            }
        }
    };
}

modules! {
    AXLE_MODULES, axle_module, "../guest/axle/", ".axle";
    "monitor",
    "number",
    "prelude",
    "std/concurrent/permits",
    "std/core/sort",
    "std/core/table",
    "std/lang",
    "std/net/http",
    "string",
    PUBLIC_AXLE_MODULES:
    "std/collections",
    "std/concurrent",
    "std/core/bits",
    "std/dns",
    "std/io",
    "std/net",
    "std/numeric/math",
    "std/path",
    "std/random",
    "std/sys",
    "std/sys/process",
    "std/text",
    "std/time",
}

modules! {
    BEANS_MODULES, beans_module, "../guest/beans/", ".b";
    "Arena",
    "Box",
    "Bytes",
    "File",
    "List",
    "Map",
    "Shared",
    "array",
    "bounds",
    "format",
    "number",
    "prelude",
    "socket",
    "std/fmt",
    "std/fs",
    "std/io",
    "std/math",
    "std/net",
    "std/os",
    "std/poll",
    "std/random",
    "std/sock",
    "std/thread",
    "std/time",
    "string",
    "sync",
}
