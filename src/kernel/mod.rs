//! The three loops that the engines and the tools are made of.

mod layers;
mod routes;
mod settle;

pub(crate) use layers::{Layers, Visitor};
pub(crate) use routes::{Routes, Step};
pub(crate) use settle::{SearchTree, estimate};
