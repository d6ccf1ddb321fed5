//! Exact arithmetic. Small whole numbers take a fast path; everything else is a fraction of two big integers.

use std::rc::Rc;
use std::sync::LazyLock;

use dashu_base::{BitTest, Sign, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::Value;
use crate::error::{Code, Result};
use crate::limits::{Budget, MAX_DIGITS, too_many_digits};

/// The bits in the least number that has too many digits.
const MAX_BITS: usize = (MAX_DIGITS as f64 * std::f64::consts::LOG2_10) as usize + 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Remainder,
    Power,
}

impl Arithmetic {
    pub fn sign(self) -> &'static str {
        ["+", "-", "*", "/", "//", "%", "**"][self as usize]
    }

    /// The result, if it is a small whole number. [`Arithmetic::exact`] has the last word on the rest.
    #[inline(always)]
    pub fn small(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Arithmetic::Add => a.checked_add(b),
            Arithmetic::Subtract => a.checked_sub(b),
            Arithmetic::Multiply => a.checked_mul(b),
            Arithmetic::Divide => (a.checked_rem(b)? == 0).then(|| a / b),
            // For a positive divisor, Euclid's rule is the same as rounding down.
            Arithmetic::FloorDivide => (b > 0).then(|| a.div_euclid(b)),
            Arithmetic::Remainder => (b > 0).then(|| a.rem_euclid(b)),
            Arithmetic::Power => a.checked_pow(b.try_into().ok()?),
        }
    }

    pub fn exact(self, a: RBig, b: RBig) -> Result<Value> {
        Value::number(match self {
            Arithmetic::Add => a + b,
            Arithmetic::Subtract => a - b,
            Arithmetic::Multiply => a * b,
            Arithmetic::Divide => divide(&a, &b)?,
            Arithmetic::FloorDivide => divide(&a, &b)?.floor().into(),
            Arithmetic::Remainder => &a - RBig::from(divide(&a, &b)?.floor()) * b,
            Arithmetic::Power => power(a, b)?,
        })
    }
}

impl Value {
    /// The one value that stands for this number.
    pub fn number(number: impl Into<RBig>) -> Result<Value> {
        let number = number.into();
        if number.is_int()
            && let Ok(int) = i64::try_from(number.numerator())
        {
            return Ok(Value::Int(int));
        }
        check_digits(&number.numerator().unsigned_abs())?;
        check_digits(number.denominator())?;
        Ok(Value::Big(Rc::new(number)))
    }

    pub fn as_number(&self) -> Option<RBig> {
        match self {
            Value::Int(int) => Some((*int).into()),
            Value::Big(big) => Some(RBig::clone(big)),
            _ => None,
        }
    }

    pub fn as_whole(&self) -> Option<IBig> {
        self.as_number().filter(RBig::is_int).map(|number| number.into_parts().0)
    }
}

pub fn check_digits(number: &UBig) -> Result<()> {
    static TOO_LARGE: LazyLock<UBig> = LazyLock::new(|| UBig::from(10u8).pow(MAX_DIGITS));
    if number.bit_len() >= MAX_BITS && *number >= *TOO_LARGE { Err(too_many_digits()) } else { Ok(()) }
}

pub(super) fn bytes(number: &RBig) -> usize {
    size_of::<RBig>() + (number.numerator().bit_len() + number.denominator().bit_len()) / 8
}

fn divide(a: &RBig, b: &RBig) -> Result<RBig> {
    if b.is_zero() {
        return Err(Code::BadValue.error("a number cannot be divided by zero"));
    }
    Ok(a / b)
}

fn power(base: RBig, exponent: RBig) -> Result<RBig> {
    if !exponent.is_int() {
        let error = Code::BadValue.error("the power after `**` must be a whole number");
        return Err(error.help("numbers are exact, and most roots cannot be written as a fraction"));
    }
    let (sign, times) = exponent.into_parts().0.into_parts();
    let base = if sign == Sign::Negative { divide(&RBig::ONE, &base)? } else { base };
    let growth = base.numerator().unsigned_abs().bit_len().max(base.denominator().bit_len()) - 1;
    let times = match usize::try_from(&times) {
        // The powers of 0, 1 and -1 repeat, however large the exponent is.
        _ if growth == 0 && !times.is_zero() => 2 - usize::from(times.bit(0)),
        Ok(times) if times.saturating_mul(growth) <= MAX_BITS => times,
        _ => return Err(too_many_digits()),
    };
    Ok(base.pow(times as isize))
}

/// `n × (n − 1) × …` with `terms` factors, of which none may be zero.
pub fn falling_factorial(n: usize, terms: usize) -> Result<UBig> {
    (0..terms).try_fold(UBig::ONE, |product, term| {
        let product = product * (n - term);
        check_digits(&product).map(|()| product)
    })
}

/// The ways to pick `k` of `n` things.
pub fn binomial(n: &UBig, k: &UBig, budget: &Budget) -> Result<UBig> {
    if k > n {
        return Ok(UBig::ZERO);
    }
    let terms = usize::try_from(k.min(&(n - k))).ok().filter(|&terms| terms <= MAX_BITS).ok_or_else(too_many_digits)?;
    // Each partial result is a smaller binomial, so none is refused unless the answer would be.
    (0..terms).try_fold(UBig::ONE, |ways, term| {
        budget.poll()?;
        let ways = ways * (n - term) / (term + 1);
        check_digits(&ways).map(|()| ways)
    })
}

/// The number with so many decimal places, halves rounded away from zero.
pub fn decimal(number: &RBig, places: usize) -> String {
    let scaled = (number * UBig::from(10u8).pow(places)).round();
    let minus = if scaled < IBig::ZERO { "-" } else { "" };
    let digits = scaled.unsigned_abs().to_string();
    let digits = "0".repeat((places + 1).saturating_sub(digits.len())) + &digits;
    let (whole, fraction) = digits.split_at(digits.len() - places);
    format!("{minus}{whole}{}{fraction}", if places == 0 { "" } else { "." })
}

/// A percentage with two places, or more to keep two significant digits. Only certainty is 100%.
pub fn percent(share: &RBig) -> String {
    let percentage = share * UBig::from(100u8);
    let gap = &percentage - RBig::from(100u8);
    let shows_the_gap = |&places: &usize| gap.is_zero() || !(&gap * UBig::from(10u8).pow(places)).round().is_zero();
    let fewest = (leading_zeros(&percentage) + 2).max(leading_zeros(&gap));
    let places = Some(fewest).filter(shows_the_gap).unwrap_or(fewest + 1);
    format!("{}%", decimal(&percentage, places))
}

/// A margin of error, to two significant digits or as a whole number. It is rounded up, so that it never looks smaller than
/// it is.
pub fn rounded_up(margin: &RBig) -> RBig {
    let places = if *margin < RBig::ONE { leading_zeros(margin) + 2 } else { usize::from(*margin < 10.into()) };
    let scale = UBig::from(10u8).pow(places);
    RBig::from_parts((margin * &scale).ceil(), scale)
}

/// How many zeros stand between the decimal point and the first significant digit.
pub fn leading_zeros(number: &RBig) -> usize {
    if number.is_zero() {
        return 0;
    }
    let reciprocal = (number.denominator() - UBig::ONE) / number.numerator().unsigned_abs();
    reciprocal.to_string().len() - 1
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ratio(numerator: i64, denominator: u64) -> RBig {
        RBig::from_parts(numerator.into(), denominator.into())
    }

    #[test]
    fn small_and_big_arithmetic_agree_at_the_edges() {
        use Arithmetic::*;
        let edges = [i64::MIN, i64::MIN + 1, -3_037_000_500, -7, -2, -1, 0, 1, 2, 3, 63, 3_037_000_500, i64::MAX];
        for operator in [Add, Subtract, Multiply, Divide, FloorDivide, Remainder, Power] {
            for (a, b) in edges.into_iter().flat_map(|a| edges.map(|b| (a, b))) {
                if let Some(small) = operator.small(a, b) {
                    assert_eq!(operator.exact(a.into(), b.into()).unwrap(), Value::Int(small), "{a} {operator:?} {b}");
                }
            }
        }
    }

    #[test]
    fn decimals_round_halves_away_from_zero_and_have_no_negative_zero() {
        assert_eq!(decimal(&ratio(-1, 8), 2), "-0.13");
        assert_eq!(decimal(&ratio(-1, 1000), 2), "0.00");
        assert_eq!(decimal(&ratio(5, 2), 0), "3");
    }

    #[test]
    fn percentages_keep_two_significant_digits() {
        let cases = [
            (0, 1, "0.00%"),
            (1, 1000, "0.10%"),
            (1, 10_000, "0.010%"),
            (1, 2000, "0.050%"),
            (1, 1, "100.00%"),
            (99_999, 100_000, "99.999%"),
            (9999, 10_000, "99.99%"),
            (24_999, 25_000, "99.996%"),
            (999_999_999, 1_000_000_000, "99.9999999%"),
            (100_001, 100_000, "100.001%"),
        ];
        for (numerator, denominator, expected) in cases {
            assert_eq!(percent(&ratio(numerator, denominator)), expected);
        }
    }
}
