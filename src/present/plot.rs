//! Numbers that are not shares of a total, as the bars of a chart.

use dashu_base::Abs;
use dashu_int::UBig;
use dashu_ratio::RBig;

use super::chart::{Bar, Chart};
use crate::error::Result;
use crate::frontend::Point;
use crate::limits::Budget;
use crate::value::number::{decimal, leading_zeros};

const USUAL_PLACES: usize = 4;

/// What `plot` and `summary` show.
pub(crate) fn plot(points: &[Point], budget: &Budget) -> Result<Chart> {
    let largest = points.iter().map(|point| point.number.clone().abs()).max();
    let largest = largest.filter(|largest| !largest.is_zero()).unwrap_or(RBig::ONE);
    // All the numbers get the same places, so that their points line up.
    let most_places = leading_zeros(&largest) + USUAL_PLACES;
    let are_exact = |&places: &usize| points.iter().all(|point| scaled(&point.number, places).is_int());
    let places = (most_places - USUAL_PLACES..most_places).find(are_exact).unwrap_or(most_places);

    let bar = |Point { label, series, number }: &Point| {
        Ok(Bar {
            label: label.printed(budget)?,
            series: series.as_ref().map(|series| series.printed(budget)).transpose()?,
            weight: decimal(number, places_to_show(number, places)),
            percent: String::new(),
            share: number / &largest,
        })
    };
    Ok(Chart { bars: points.iter().map(bar).collect::<Result<_>>()?, total: None, remarks: Vec::new() })
}

fn scaled(number: &RBig, places: usize) -> RBig {
    number * UBig::from(10u8).pow(places)
}

/// More places for a number that would pass for a whole one, so that no mere chance looks impossible or certain.
fn places_to_show(number: &RBig, places: usize) -> usize {
    let offset = number - RBig::from(number.round());
    if !offset.is_zero() && scaled(&offset, places).round().is_zero() { leading_zeros(&offset) + 2 } else { places }
}
