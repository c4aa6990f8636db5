//! Values that are made at run time and never freed, so that a hash can be `Copy`.
//!
//! Each is made once for a key, so a program that sets up the same prover again and again does not grow.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use core::any::{Any, TypeId};

use spin::mutex::SpinMutex;

type Values = BTreeMap<(TypeId, [u8; 32]), &'static (dyn Any + Sync)>;

static VALUES: SpinMutex<Values> = SpinMutex::new(BTreeMap::new());

/// Threads that race may each call `make`.
pub fn intern<T: Any + Sync>(key: [u8; 32], make: impl FnOnce() -> T) -> &'static T {
    let key = (TypeId::of::<T>(), key);
    let known = VALUES.lock().get(&key).copied();
    let value = known.unwrap_or_else(|| {
        let value = Box::leak(Box::new(make()));
        *VALUES.lock().entry(key).or_insert(value)
    });
    (value as &dyn Any).downcast_ref().expect("the key has the type")
}
