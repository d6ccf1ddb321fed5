//! The equations of a cycle, solved by eliminating one unknown at a time. Rows are kept as whole numbers, so that only
//! the last step has fractions to reduce.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use dashu_base::{BitTest, Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::process::Spend;

/// An unknown is the constant, plus each of some unknowns times a chance.
#[derive(Default)]
pub struct Equation<'a> {
    pub terms: Vec<(usize, &'a RBig)>,
    pub constant: RBig,
}

/// `own` times an unknown is the constant plus the terms, which are sorted and leave that unknown out.
#[derive(Default)]
struct Row {
    own: UBig,
    terms: Vec<(usize, UBig)>,
    constant: IBig,
}

fn common_denominator<'a>(fractions: impl Iterator<Item = &'a RBig>) -> UBig {
    fractions.map(RBig::denominator).fold(UBig::ONE, |common, next| {
        if (&common % next).is_zero() { common } else { next / (&common).gcd(next) * common }
    })
}

/// The chances must let every cycle be left, so that there is one solution.
pub fn solve(equations: &[Equation<'_>], spend: Spend<'_>) -> Option<Vec<RBig>> {
    let unit = common_denominator(equations.iter().map(|equation| &equation.constant));
    let mut rows: Vec<_> = equations.iter().enumerate().map(|(own, equation)| Row::of(own, equation, &unit)).collect();
    let mut users = vec![BTreeSet::new(); rows.len()];
    for (user, row) in rows.iter().enumerate() {
        row.terms.iter().for_each(|(unknown, _)| _ = users[*unknown].insert(user));
    }

    // The unknown that adds the fewest terms to other rows goes first.
    let cost =
        |unknown: usize, rows: &[Row], users: &[BTreeSet<usize>]| rows[unknown].terms.len() * users[unknown].len();
    let mut waiting: BinaryHeap<_> = (0..rows.len()).map(|next| Reverse((cost(next, &rows, &users), next))).collect();
    let mut order = Vec::new();
    while let Some(Reverse((old_cost, unknown))) = waiting.pop() {
        if cost(unknown, &rows, &users) > old_cost {
            waiting.push(Reverse((cost(unknown, &rows, &users), unknown)));
            continue;
        }
        let row = std::mem::take(&mut rows[unknown]);
        let its_users = std::mem::take(&mut users[unknown]);
        for (other, _) in &row.terms {
            users[*other].remove(&unknown);
            users[*other].extend(its_users.iter().filter(|&user| user != other));
        }
        for user in its_users {
            let words = 1 + rows[user].own.bit_len().max(row.own.bit_len()) / 64;
            spend((row.terms.len() + rows[user].terms.len() + 8) * (4 + words * (1 + words / 8)))?;
            rows[user].substitute(user, unknown, &row);
        }
        order.push((unknown, row));
    }

    let mut values = vec![RBig::ZERO; rows.len()];
    for (unknown, row) in order.into_iter().rev() {
        let scale = common_denominator(row.terms.iter().map(|(other, _)| &values[*other]));
        spend((1 + row.terms.len()) * (4 + scale.bit_len() / 16))?;
        let term = |(other, factor): &(usize, UBig)| {
            values[*other].numerator() * (&scale / values[*other].denominator() * factor)
        };
        let total = row.terms.iter().map(term).sum::<IBig>() + row.constant * &scale;
        values[unknown] = RBig::from_parts(total, row.own * scale);
    }
    values.into_iter().map(|value| spend(4 + unit.bit_len() / 8).map(|()| value / &unit)).collect()
}

impl Row {
    /// The constant is counted in parts of which `unit` make one.
    fn of(own: usize, Equation { terms, constant }: &Equation<'_>, unit: &UBig) -> Row {
        let scale = common_denominator(terms.iter().map(|&(_, chance)| chance));
        let whole = |&(unknown, chance): &(usize, &RBig)| {
            (unknown, &scale / chance.denominator() * chance.numerator().unsigned_abs())
        };
        let constant = constant.numerator() * (unit / constant.denominator() * &scale);
        let mut row = Row { terms: terms.iter().map(whole).collect(), own: scale, constant };
        row.tidy(own);
        row
    }

    /// Puts another row in the place of its unknown.
    fn substitute(&mut self, own: usize, unknown: usize, other: &Row) {
        let Ok(index) = self.terms.binary_search_by_key(&unknown, |(unknown, _)| *unknown) else { return };
        let (_, factor) = self.terms.remove(index);
        self.own *= &other.own;
        self.constant = &self.constant * &other.own + &other.constant * &factor;
        self.terms.iter_mut().for_each(|(_, term)| *term *= &other.own);
        self.terms.extend(other.terms.iter().map(|(unknown, term)| (*unknown, term * &factor)));
        self.tidy(own);
    }

    /// Adds up like terms, and divides by what they all have in common.
    fn tidy(&mut self, own: usize) {
        self.terms.extract_if(.., |(unknown, _)| *unknown == own).for_each(|(_, term)| self.own -= term);
        self.terms.sort_by_key(|(unknown, _)| *unknown);
        self.terms.dedup_by(|(later, term), (kept, total)| {
            later == kept && {
                *total += &*term;
                true
            }
        });
        let constant = (&self.constant).unsigned_abs();
        let mut common = self.own.clone();
        for term in self.terms.iter().map(|(_, term)| term).chain([&constant]) {
            if common.is_one() {
                return;
            }
            common = (&common).gcd(term % &common);
        }
        self.own /= &common;
        self.constant /= &common;
        self.terms.iter_mut().for_each(|(_, term)| *term /= &common);
    }
}
