//! `trick.Card`.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use trick::unstable;

/// A playing card and the way it faces: `Card("AS")`, `Card("10♥")`, `Card("queen of clubs")`, `Card("Joker")`, or
/// face up, `Card("^AS")`. Cards sort by suit and then by rank, as they do in a script.
#[pyclass(module = "trick", frozen, eq, ord, hash)]
#[derive(PartialEq, PartialOrd, Hash)]
pub struct Card(pub unstable::Card);

#[pymethods]
impl Card {
    #[new]
    fn new(spelling: &str) -> PyResult<Card> {
        let unknown = || format!("{spelling:?} is no card; cards look like \"AS\", \"10H\" and \"Joker\"");
        unstable::card(spelling).map(Card).ok_or_else(|| PyValueError::new_err(unknown()))
    }

    /// From 1, the ace, to 13, the king. A joker has none.
    #[getter]
    fn rank(&self) -> Option<u8> {
        self.0.rank()
    }

    /// "clubs", "diamonds", "hearts" or "spades". A joker has none.
    #[getter]
    fn suit(&self) -> Option<&'static str> {
        self.0.suit().map(unstable::Suit::name)
    }

    /// Whether it is written with `^`.
    #[getter]
    fn is_face_up(&self) -> bool {
        self.0.is_face_up()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Card('{}')", self.0)
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.0.to_string(),)
    }
}
