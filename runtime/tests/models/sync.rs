//! Loom's primitives, under the names that the runtime imports.

pub use loom::thread::yield_now;

/// [`atomic::AtomicBool::load`] yields in its place.
pub fn spin_loop() {}

pub mod atomic {
    pub use loom::sync::atomic::{AtomicPtr, Ordering};

    /// Loom's has no `const` constructor, which the spin lock needs in order to compile. The models
    /// use `default`.
    pub struct AtomicBool(Option<loom::sync::atomic::AtomicBool>);

    impl AtomicBool {
        pub const fn new(_: bool) -> Self {
            Self(None)
        }
    }

    impl Default for AtomicBool {
        fn default() -> Self {
            Self(Some(false.into()))
        }
    }

    /// Loom does not order a store against a concurrent exchange, so a spinner could read its own
    /// failed exchange for ever. Here a failed one writes nothing, and a store is an exchange.
    impl AtomicBool {
        fn get_inner(&self) -> &loom::sync::atomic::AtomicBool {
            self.0.as_ref().expect("a model makes its locks with `default`")
        }

        pub fn swap(&self, value: bool, order: Ordering) -> bool {
            let inner = self.get_inner();
            inner.compare_exchange(!value, value, order, Ordering::Relaxed).unwrap_or(value)
        }

        pub fn store(&self, value: bool, order: Ordering) {
            self.get_inner().swap(value, order);
        }

        /// Only a spinner reads `true`, and it must let the holder run.
        pub fn load(&self, order: Ordering) -> bool {
            let value = self.get_inner().load(order);
            if value {
                super::yield_now();
            }
            value
        }
    }
}
