//! The library's data as JSON, cut down to what a page can draw without a pause.

use serde_json::{Value as Json, json};
use trick::unstable::{
    Action, Bar, Card, Cell, Chart, Csv, Figure, Figures, Gauge, Grid, Line, Occasion, Pile, PlayedOption, Problem,
    Shape, Summary, Swatch, Table, Totals, Trace, View,
};

use crate::offsets::Offsets;

const MOST_CELLS: usize = 4_000;
const MOST_CARDS_IN_PILES: usize = 416;
const LONGEST_LABEL: usize = 300;

pub fn value(summary: &Summary, shape: &Shape) -> Json {
    let mut result = self::shape(shape);
    result["summary"] = self::summary(summary);
    result
}

fn shape(drawn: &Shape) -> Json {
    match drawn {
        Shape::Plain => json!({ "kind": "value", "csv": null }),
        Shape::Csv(file) => json!({ "kind": "value", "csv": csv(file) }),
        Shape::Cards(cards) => json!({ "kind": "cards", "view": view(cards, usize::MAX) }),
        Shape::Chart(figures) => chart(figures),
        Shape::Grid(shown) => grid(shown),
        Shape::Table(shown) => table(shown),
        Shape::Players(players) => {
            let player = |(name, plays): &(String, Shape)| json!({ "name": label(name), "plays": shape(plays) });
            json!({ "kind": "players", "players": players.iter().map(player).collect::<Json>() })
        }
    }
}

fn summary(Summary { text, is_source, decimal, .. }: &Summary) -> Json {
    json!({ "text": text, "isSource": is_source, "decimal": decimal })
}

pub fn view(shown: &View, most_cards: usize) -> Json {
    let each = |views: &[View], most: usize| views.iter().map(|inner| view(inner, most)).collect::<Json>();
    match shown {
        &View::Card(shown) => card(shown),
        View::Number(text) => json!({ "kind": "number", "text": text }),
        View::Name { text, .. } => json!({ "kind": "name", "text": text }),
        View::Other(text) => json!({ "kind": "other", "text": text }),
        View::Deck(cards, count) => {
            json!({ "kind": "deck", "cards": each(&cards[..cards.len().min(most_cards)], 0), "count": count })
        }
        View::Piles(piles, count) => {
            let drawn = piles.iter().map(|pile| if let View::Deck(cards, _) = pile { cards.len() } else { 1 });
            let are_few = drawn.sum::<usize>() <= MOST_CARDS_IN_PILES;
            let most = if are_few { usize::MAX } else { MOST_CARDS_IN_PILES / piles.len() };
            json!({ "kind": "piles", "piles": each(piles, most), "count": count })
        }
    }
}

fn card(card: Card) -> Json {
    let suit = card.suit().map(|suit| suit.name());
    json!({ "kind": "card", "rank": card.rank(), "suit": suit, "isFaceUp": card.is_face_up() })
}

fn table(table: &Table) -> Json {
    let option = |PlayedOption { name, colour, chance }: &PlayedOption| json!({ "name": label(name), "colour": colour, "chance": chance });
    let cell = |Cell { text, decimal, options }: &Cell| json!({ "text": label(text), "decimal": decimal, "options": options.iter().map(option).collect::<Json>() });
    let gauge = |Gauge { zero, end, margin }: Gauge| json!({ "zero": zero, "end": end, "margin": margin });
    let row = |index: usize| {
        let cells: Json = table.rows[index].iter().map(cell).collect();
        json!({ "index": index, "cells": cells, "gauge": table.gauges.get(index).copied().flatten().map(gauge) })
    };
    let (outline, most) = (table.outline(), table.rows.len().min(MOST_CELLS / table.header.len()));
    json!({
        "kind": "table",
        "header": table.header.iter().map(|name| label(name)).collect::<Json>(),
        "keyColumns": table.key_columns,
        "longer": (outline.len() < most).then(|| (0..most).map(row).collect::<Json>()),
        "rows": outline.into_iter().map(row).collect::<Json>(),
        "count": table.len,
        "remark": table.remark,
        "csv": csv(&table.csv),
    })
}

fn grid(Grid { table, axes, legend, cells }: &Grid) -> Json {
    let swatch = |Swatch { name, sign }: &Swatch| json!({ "name": label(name), "sign": label(sign) });
    let row = |(named, cells): (&Vec<Cell>, _)| json!({ "name": label(&named[0].text), "cells": cells });
    json!({
        "kind": "grid",
        "axes": axes.iter().map(|name| label(name)).collect::<Json>(),
        "columns": table.header[1..].iter().map(|name| label(name)).collect::<Json>(),
        "rows": table.rows.iter().zip(cells).map(row).collect::<Json>(),
        "legend": legend.iter().map(swatch).collect::<Json>(),
        "csv": csv(&table.csv),
    })
}

fn csv(Csv { text, cut_to }: &Csv) -> Json {
    json!({ "text": text, "cutTo": cut_to })
}

pub fn chart(Figures { exactly, totals, is_estimate }: &Figures) -> Json {
    let totals = totals.as_ref().map(|Totals { at_least, at_most, mean }| {
        json!({ "atLeast": figure(at_least), "atMost": figure(at_most), "mean": summary(mean) })
    });
    json!({ "kind": "chart", "exactly": figure(exactly), "totals": totals, "isEstimate": is_estimate })
}

fn figure(Figure { chart, longer, table }: &Figure) -> Json {
    let bars = |Chart { bars, total, remarks }: &Chart| json!({ "bars": bars.iter().map(bar).collect::<Json>(), "total": total.as_ref().map(bar), "remarks": remarks });
    json!({ "first": bars(chart), "longer": longer.as_ref().map(bars), "count": table.len, "csv": csv(&table.csv) })
}

fn bar(bar: &Bar) -> Json {
    json!({ "label": label(&bar.label), "weight": label(&bar.weight), "percent": bar.percent, "length": bar.length(), "series": bar.series.as_deref().map(label) })
}

fn label(text: &str) -> String {
    text.char_indices().nth(LONGEST_LABEL).map_or(text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

pub fn trace(Trace { occasion, cards, lines, .. }: &Trace<View>, offsets: &Offsets<'_>) -> Json {
    let occasion = match occasion {
        Occasion::Statement => "statement",
        Occasion::Sample => "sample",
        Occasion::Failure => "failure",
    };
    let cards: Json = cards.iter().map(|card| view(card, 0)).collect();
    json!({ "occasion": occasion, "cards": cards, "lines": lines.iter().map(|it| line(it, offsets)).collect::<Json>() })
}

fn line(line: &Line, offsets: &Offsets<'_>) -> Json {
    let action = match line.action {
        Action::Start => "start",
        Action::Move => "move",
        Action::Choice => "choice",
        Action::Announcement => "announcement",
        Action::Look => "look",
        Action::Heading => "heading",
        Action::Outcome => "outcome",
        Action::Gap => "gap",
    };
    json!({
        "action": action,
        "label": line.label,
        "isPiped": line.is_piped,
        "meaning": line.meaning,
        "range": offsets.range(&line.place),
        "depth": line.depth,
        "round": line.round,
        "piles": line.piles.iter().map(pile).collect::<Json>(),
        "value": line.value,
        "card": line.card,
        "names": line.names,
    })
}

fn pile(Pile { cards, number, name, is_variable, is_in_use, is_set_aside }: &Pile) -> Json {
    json!({
        "cards": cards.iter().map(|&(card, _)| card).collect::<Json>(),
        "faceUp": cards.iter().filter(|(_, is_face_up)| *is_face_up).map(|&(card, _)| card).collect::<Json>(),
        "number": number,
        "name": name,
        "isVariable": is_variable,
        "isInUse": is_in_use,
        "isSetAside": is_set_aside,
    })
}

/// `severity` is `error` or `warning`.
pub fn problem(severity: &str, problem: &Problem, offsets: &Offsets<'_>) -> Json {
    let underlined = problem.underlined.iter().map(|part| {
        let range = offsets.range(&part.place);
        json!({ "range": range, "file": part.place.file, "line": part.line, "source": part.source, "label": part.label })
    });
    json!({
        "kind": "problem",
        "severity": severity,
        "code": problem.code,
        "message": problem.message,
        "help": problem.help,
        "underlined": underlined.collect::<Json>(),
        "notes": problem.notes,
    })
}
