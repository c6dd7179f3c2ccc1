mod naive;
mod ownership;
mod ranges;
