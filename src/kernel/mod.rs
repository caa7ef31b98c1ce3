//! The three loops that the engines and the tools are made of.

mod layers;
mod moves;
mod retrace;
mod routes;
mod settle;

pub(crate) use layers::{Fate, Layers, Visitor};
pub(crate) use retrace::{key_of, retrace};
pub(crate) use routes::{RankedRoutes, Routes, Step, Visit};
pub(crate) use settle::{SearchTree, Settle};
