//! The bomb defuser: two ways to move wires, and a closure factory that combines them.
//!
//! ```
//! use trick::bomb::{flip, make_shuffle, rotate};
//!
//! let shuffle = make_shuffle(flip, rotate);
//! assert_eq!(shuffle(155, ["red", "yellow", "blue"]), ["red", "blue", "yellow"]);
//! ```

/// Swaps the first two wires.
pub fn flip<T>([first, second, third]: [T; 3]) -> [T; 3] {
    [second, first, third]
}

/// Moves each wire one place to the left, and the first to the end.
pub fn rotate<T>([first, second, third]: [T; 3]) -> [T; 3] {
    [second, third, first]
}

/// Makes a function of a bomb's id and its wires. For each of the id's eight bits, **from the rightmost**, a 0 applies
/// `flipper` and a 1 applies `rotator`.
pub fn make_shuffle<W>(flipper: impl Fn(W) -> W, rotator: impl Fn(W) -> W) -> impl Fn(u8, W) -> W {
    move |id, wires| rotations(id).fold(wires, |wires, rotates| if rotates { rotator(wires) } else { flipper(wires) })
}

/// For each of the eight moves in turn, whether it is a rotation.
pub(crate) fn rotations(id: u8) -> impl Iterator<Item = bool> {
    bits(id).into_iter().rev().map(|bit| bit == 1)
}

/// The bits of an id, leftmost first.
pub(crate) fn bits(id: u8) -> [u8; 8] {
    std::array::from_fn(|place| id >> (7 - place) & 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_bits_from_the_right() {
        let record = make_shuffle(|moves: String| moves + "f", |moves| moves + "r");
        assert_eq!(record(0b1001_1011, String::new()), "rrfrrffr");
    }

    #[test]
    fn eight_flips_cancel_and_eight_rotations_are_two() {
        let shuffle = make_shuffle(flip, rotate);
        assert_eq!(shuffle(0, [1, 2, 3]), [1, 2, 3]);
        assert_eq!(shuffle(255, [1, 2, 3]), [3, 1, 2]);
    }
}
