//! A Rust host for Stock.roc. The declarations follow its C header, from which bindgen could also write them.
//!
//!     terrace build examples/hosts/Stock.roc --emit staticlib -o libstock.a
//!     rustc --edition 2024 examples/hosts/host.rs -L . -o host

use std::ffi::c_void;
use std::mem::ManuallyDrop;

#[repr(C)]
struct Str([usize; 3]);

#[repr(C)]
struct Item {
    count: u32,
    name: Str,
}

#[repr(C)]
struct List([usize; 3]);

#[repr(C)]
struct Stock(*mut c_void);

#[repr(C)]
struct Dec(i128);

/// A union's variants are in alphabetical order.
#[repr(C, u8)]
#[expect(dead_code, reason = "only Terrace makes these")]
enum Sale {
    Err(Refusal),
    Ok(Stock),
}

#[repr(C, u8)]
#[derive(Debug)]
#[expect(dead_code, reason = "only Terrace makes these")]
enum Refusal {
    Only(u32),
    Unknown,
}

// Rust's moves match the header's rules: a function consumes what it takes by value.
#[link(name = "stock", kind = "static")]
unsafe extern "C" {
    fn terrace_str_of(bytes: *const u8, len: usize) -> Str;
    safe fn terrace_str_bytes(text: &Str) -> *const u8;
    safe fn terrace_str_len(text: &Str) -> usize;
    safe fn terrace_str_release(text: Str);
    fn stock_list_Item_of(items: *const Item, count: u64) -> List;
    safe fn stock_box_Stock_share(stock: &Stock) -> Stock;
    safe fn stock_box_Stock_release(stock: Stock);
    safe fn stock_empty() -> Stock;
    safe fn stock_deliver(stock: Stock, items: List) -> Stock;
    safe fn stock_sell(stock: Stock, item: Item, price: Dec) -> Sale;
    safe fn stock_report(stock: Stock) -> Str;
}

impl Drop for Str {
    fn drop(&mut self) {
        terrace_str_release(Self(self.0));
    }
}

impl Drop for Stock {
    fn drop(&mut self) {
        stock_box_Stock_release(Self(self.0));
    }
}

impl Str {
    fn as_str(&self) -> &str {
        // SAFETY: the bytes are UTF-8, and last as long as `self`.
        unsafe { str::from_utf8_unchecked(std::slice::from_raw_parts(terrace_str_bytes(self), terrace_str_len(self))) }
    }
}

fn item(name: &str, count: u32) -> Item {
    // SAFETY: the pointer and the length are those of one slice.
    Item { count, name: unsafe { terrace_str_of(name.as_ptr(), name.len()) } }
}

fn list<const N: usize>(items: [Item; N]) -> List {
    // SAFETY: there are N items. The list takes them over, so they are not dropped here.
    unsafe { stock_list_Item_of(ManuallyDrop::new(items).as_ptr(), N as u64) }
}

fn main() {
    let mut stock = stock_deliver(stock_empty(), list([item("pears", 10), item("jars of Seville orange marmalade", 2)]));
    for (name, count) in [("pears", 3), ("pears", 30), ("plums", 1)] {
        match stock_sell(stock_box_Stock_share(&stock), item(name, count), Dec(45 * 10i128.pow(16))) {
            Sale::Ok(rest) => stock = rest,
            Sale::Err(refusal) => println!("{count} {name}: {refusal:?}"),
        }
    }
    println!("{}", stock_report(stock).as_str());
}
