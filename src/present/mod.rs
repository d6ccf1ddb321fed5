//! All that a front end shows, as data. Nothing here writes anywhere or picks a colour: the terminal draws this data in
//! its way, and a web page can in another.

pub mod chart;
pub mod columns;
pub mod figure;
pub mod grid;
pub mod help;
pub mod highlight;
pub mod json;
pub mod names;
pub mod output;
pub mod players;
mod plays;
pub mod prompt;
pub mod report;
pub mod shape;
pub mod summary;
pub mod table;
pub mod text;
pub mod turn;
pub mod typing;
