//! Working with several packets at once. A deck is listed top card first.

use std::collections::VecDeque;
use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

/// A card from each packet in turn, until all have run out.
pub fn weave<P: Iterator>(packets: impl Iterator<Item = P>) -> impl Iterator<Item = P::Item> {
    let mut waiting: VecDeque<P> = packets.collect();
    std::iter::from_fn(move || {
        while let Some(mut packet) = waiting.pop_front() {
            if let Some(card) = packet.next() {
                waiting.push_back(packet);
                return Some(card);
            }
        }
        None
    })
}

/// The packets of an overhand shuffle as they lie at its end, top first, each as its indexes in the deck before it.
/// `breaks_above` is asked about each card but the top one, from the bottom up.
pub fn overhand(size: usize, mut breaks_above: impl FnMut(usize) -> bool) -> impl Iterator<Item = Range<usize>> {
    let starts = (0..size).rev().filter(move |&index| index == 0 || breaks_above(index));
    starts.scan(size, |end, start| Some(start..std::mem::replace(end, start)))
}

/// How many cards it takes to spell a text: one for each letter or digit, with its accents.
pub fn spelt_length(text: &str) -> usize {
    text.graphemes(true).filter(|letter| letter.starts_with(char::is_alphanumeric)).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_weave_passes_over_packets_that_have_run_out() {
        assert_eq!(weave([1..2, 0..0, 2..5, 5..7].into_iter()).collect::<Vec<_>>(), [1, 2, 5, 3, 6, 4]);
    }

    #[test]
    fn overhand_packets_land_in_reverse_order() {
        assert_eq!(overhand(6, |index| index == 1 || index == 4).collect::<Vec<_>>(), [4..6, 1..4, 0..1]);
        assert_eq!(overhand(0, |_| true).count(), 0);
    }

    #[test]
    fn accents_spaces_and_signs_take_no_card() {
        assert_eq!(spelt_length("Zoe\u{308}'s 10 ♠"), 6);
    }
}
