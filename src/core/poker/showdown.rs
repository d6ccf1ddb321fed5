//! Showdowns on many boards at once. These loops are written so that the compiler does eight boards in a step.

/// A hand's strength. It is signed because every processor can compare eight signed numbers at once.
pub type Strength = i16;

/// A pot of this size can be split evenly among any of up to nine players.
const POT: i16 = 2520;

/// Adds to each player's winnings. Each has a row of strengths, one for each board, and a board counts `ways` times.
pub fn split_pots(rows: &[&[Strength]], ways: &[i16], winnings: &mut [i64]) {
    // Few enough that their winnings fit 32 bits.
    const BOARDS: usize = 256;
    for (start, ways) in (0..).step_by(BOARDS).zip(ways.chunks(BOARDS)) {
        let rows = || rows.iter().map(|row| &row[start..start + ways.len()]);
        let [best, winners, shares] = &mut [[0; BOARDS]; 3];
        for row in rows() {
            best.iter_mut().zip(row).for_each(|(best, &strength)| *best = strength.max(*best));
        }
        for row in rows() {
            let each = winners.iter_mut().zip(row).zip(&*best);
            each.for_each(|((winners, strength), best)| *winners += i16::from(strength == best));
        }
        // Trying each divisor is quicker than dividing.
        for count in 1..=winnings.len() as i16 {
            let each = shares.iter_mut().zip(&winners[..ways.len()]);
            each.for_each(|(share, &winners)| *share |= (POT / count) & -i16::from(winners == count));
        }
        for (row, total) in rows().zip(&mut *winnings) {
            let won =
                row.iter().zip(&*best).zip(&*shares).map(|((ours, best), share)| share & -i16::from(ours == best));
            *total += i64::from(won.zip(ways).map(|(won, &ways)| i32::from(won) * i32::from(ways)).sum::<i32>());
        }
    }
}

/// How much more the first of two players wins with one pair of rows than with another. This is several times as quick
/// as splitting the pots of each.
pub fn heads_up_gain([ours, theirs]: [&[Strength]; 2], [ours_before, theirs_before]: [&[Strength]; 2]) -> i64 {
    let lead = |(ours, theirs): (&Strength, &Strength)| i16::from(ours > theirs) - i16::from(ours < theirs);
    let leads = ours.iter().zip(theirs).map(lead).zip(ours_before.iter().zip(theirs_before).map(lead));
    i64::from(leads.map(|(after, before)| after - before).sum::<i16>()) * i64::from(POT / 2)
}
