//! The explorer and the comparison page, in a browser.

mod comparison;
mod explorer;
