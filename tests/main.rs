//! The tests that need LLVM. They are one binary, since each binary links all of it.

mod arrays;
mod browser;
mod c_interface;
mod checking;
mod command_line;
mod compare;
mod endings;
mod examples;
mod file_check;
mod generated;
mod gpu;
mod hazards;
mod library;
mod limits;
mod miscompilations;
mod pages;
mod remarks;
mod roc_commands;
mod scalars;
mod stages;
mod stored_formats;
mod strategies;
mod support;
mod targets;
mod toolbox;
