//! A result as a person wants to see it: shortened, and with a fraction's decimal.

use dashu_base::Abs;
use dashu_int::UBig;
use dashu_ratio::RBig;

use crate::value::Value;
use crate::value::number::{decimal, leading_zeros};
use crate::wording::{clipped, counted};

/// Enough for a deck of sixty names.
const LONGEST_VALUE: usize = 1_200;

/// A value in a few lines at most.
#[derive(Clone, Debug)]
pub struct Summary {
    /// The value, or its start and its length.
    pub text: String,
    /// Whether the text is source, which can be highlighted. A value that is itself a text is not.
    pub is_source: bool,
    /// Whether nothing was left out.
    pub is_whole: bool,
    /// For a fraction, `= 0.25` or `≈ 0.3333`.
    pub decimal: Option<String>,
}

impl Summary {
    pub(crate) fn of(value: &Value) -> Summary {
        let Some(text) = value.as_text() else {
            let text = value.shortened(LONGEST_VALUE);
            return Summary { is_whole: !is_shortened(&text), text, is_source: true, decimal: decimal_of(value) };
        };
        let start = clipped(text, LONGEST_VALUE);
        let is_whole = start == text;
        let length =
            if is_whole { String::new() } else { format!(" ({})", counted(text.chars().count(), "character")) };
        Summary { text: format!("{start}{length}"), is_source: false, is_whole, decimal: None }
    }
}

/// A shortened value ends with its length in parentheses, and no whole one ends with a parenthesis.
pub(super) fn is_shortened(source: &str) -> bool {
    source.ends_with(')')
}

/// Only a fraction has one.
pub(super) fn decimal_of(value: &Value) -> Option<String> {
    value.as_number().filter(|number| !number.is_int()).map(|fraction| as_decimal(&fraction))
}

/// The fraction after `=` if its decimal is short and exact, and otherwise after `≈`.
fn as_decimal(fraction: &RBig) -> String {
    const MOST_DIGITS: usize = 12;
    let power = |exponent: usize| RBig::from(UBig::from(10u8).pow(exponent));
    let zeros = leading_zeros(fraction);
    let digits = fraction.clone().abs().trunc().to_string().len();
    if zeros >= MOST_DIGITS {
        return format!("≈ {} × 10^-{}", decimal(&(fraction * power(zeros + 1)), 3), zeros + 1);
    } else if digits > MOST_DIGITS {
        return format!("≈ {} × 10^{}", decimal(&(fraction / power(digits - 1)), 3), digits - 1);
    }
    // Counting from the nearest whole number keeps what is nearly certain from looking certain.
    let places = leading_zeros(&(fraction - RBig::from(fraction.round()))).min(MOST_DIGITS) + 4;
    match (fraction * power(places)).is_int() {
        true => format!("= {}", decimal(fraction, places).trim_end_matches('0')),
        false => format!("≈ {}", decimal(fraction, places)),
    }
}
