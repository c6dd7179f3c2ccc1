mod fuzz;
mod heap;
mod interpret;
mod text;
