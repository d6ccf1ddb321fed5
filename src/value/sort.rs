//! Sorting a list in the way that suits how it is stored.

use super::{List, Unpacked};
use crate::core::enchantments::perfectly_ordered;

impl Unpacked {
    /// The items in the order of `sort`. Equal items keep their order.
    pub fn sorted(self) -> List {
        // Packed items that are equal cannot be told apart, so their sort need not be stable.
        match self {
            Unpacked::Ints(mut items) => {
                sort_ints(&mut items);
                items.into()
            }
            Unpacked::Cards(mut items) => {
                items.sort_unstable();
                items.into()
            }
            Unpacked::Values(items) => perfectly_ordered(items).into(),
        }
    }
}

/// Many numbers that lie close together are dealt into piles by the low half of their bits, and then by the high half.
/// That nearly halves the time of the `decks` benchmark. It needs half their size again, which the very largest
/// lists may have no room for.
fn sort_ints(ints: &mut [i64]) {
    const MOST_BITS: u32 = 26;
    if !(10_000..=16_000_000).contains(&ints.len()) || ints.is_sorted() || ints.iter().rev().is_sorted() {
        return ints.sort_unstable();
    }
    let (least, most) = ints.iter().fold((i64::MAX, i64::MIN), |(least, most), &int| (least.min(int), most.max(int)));
    let bits = u64::BITS - most.abs_diff(least).leading_zeros();
    if bits > MOST_BITS {
        return ints.sort_unstable();
    }
    let half = bits.div_ceil(2);
    let offset = |int: i64| (int - least) as u32;
    let low = |offset: u32| (offset & ((1 << half) - 1)) as usize;
    let high = |offset: u32| (offset >> half) as usize;

    // First the size of each pile, and then where its next card goes.
    let [mut low_piles, mut high_piles] = [vec![0u32; 1 << half], vec![0u32; 1 << half]];
    for &int in &*ints {
        low_piles[low(offset(int))] += 1;
        high_piles[high(offset(int))] += 1;
    }
    for piles in [&mut low_piles, &mut high_piles] {
        piles.iter_mut().fold(0, |start, pile| start + std::mem::replace(pile, start));
    }
    let next_place = |pile: &mut u32| std::mem::replace(pile, *pile + 1) as usize;
    let mut dealt = vec![0u32; ints.len()];
    ints.iter().for_each(|&int| dealt[next_place(&mut low_piles[low(offset(int))])] = offset(int));
    dealt.iter().for_each(|&offset| ints[next_place(&mut high_piles[high(offset)])] = least + i64::from(offset));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dealing_into_piles_agrees_with_comparing() {
        for bits in [1, 2, 7, 21, 26, 27, 62] {
            for least in [i64::MIN, -5, i64::MAX - (1 << bits)] {
                let scattered = |n: u64| least + (n.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - bits)) as i64;
                let mut ints = Vec::from_iter((0..12_000).map(scattered));
                let expected = perfectly_ordered(ints.clone());
                sort_ints(&mut ints);
                assert_eq!(ints, expected, "{bits} bits from {least}");
            }
        }
    }
}
