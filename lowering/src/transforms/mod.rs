//! Transformations that belong to no one stage.

pub mod constants;
pub mod dead_code;
pub mod if_convert;
pub mod inline_call;
pub mod licm;
pub mod merge_switch_arms;
pub mod sink;
pub mod sink_stores;
