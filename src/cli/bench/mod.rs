//! `ferz bench`: settings compared on instances.

#![allow(dead_code)]

mod plot;
mod report;
