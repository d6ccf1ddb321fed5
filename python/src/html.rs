//! Paints the library's shapes as HTML for a notebook. Styles are in line, since some viewers drop style sheets, and
//! only cards and swatches set a colour for their text, so that both light and dark themes work.

use trick::unstable::{Bar, Card, Cell, Figures, Grid, Passage, Shape, Suit, Table, View};

const MOST_ROWS: usize = 120;
const BAR_PIXELS: f64 = 240.0;
const LONGEST_WEIGHT: usize = 24;
const SERIES_COLORS: [&str; 4] = ["#2f9265", "#d9a521", "#4a7fc1", "#c2566b"];
const OPTION_COLORS: [&str; 8] =
    ["#8cc4ef", "#f4cf65", "#8fd3a5", "#f09e94", "#c8aeea", "#f3b274", "#7fd8d6", "#cbc6b8"];

/// A value that is best written out has none.
pub fn of_shape(shape: &Shape) -> Option<String> {
    let picture = match shape {
        Shape::Plain | Shape::Csv(_) => return None,
        Shape::Cards(view) => any_cards(view),
        Shape::Chart(figures) => chart(figures),
        Shape::Grid(shown) => grid(shown),
        Shape::Table(shown) => table(shown),
        Shape::Players(parts) => {
            parts.iter().map(|(name, part)| Some(remark(name) + &of_shape(part)?)).collect::<Option<_>>()?
        }
    };
    Some(enclosed(&picture))
}

/// A person's turn in a game, with the cards that they can see drawn.
pub fn of_prompt(passages: &[Passage]) -> String {
    let draw = |passage: &Passage| match &passage.cards {
        Some((label, View::Deck(cards, count))) if cards.len() == *count => remark(label) + &spread(cards),
        Some((label, view)) => remark(label) + &any_cards(view),
        None => format!(r#"<div style="white-space:pre-wrap">{}</div>"#, escaped(&passage.text)),
    };
    enclosed(&String::from_iter(passages.iter().map(draw)))
}

/// Without these classes, Jupyter would take the text between two dollar signs for mathematics.
fn enclosed(picture: &str) -> String {
    format!(r#"<div class="trick tex2jax_ignore mathjax_ignore">{picture}</div>"#)
}

fn any_cards(view: &View) -> String {
    match view {
        View::Piles(piles, count) => {
            let pile = |(number, pile): (usize, &View)| deck(pile, &format!("Pile {number}: "));
            (1..).zip(piles).map(pile).collect::<String>() + &shortened(piles.len(), *count, "piles")
        }
        View::Deck(..) => deck(view, ""),
        single => spread(std::slice::from_ref(single)),
    }
}

fn deck(view: &View, heading: &str) -> String {
    let View::Deck(cards, count) = view else { return spread(std::slice::from_ref(view)) };
    let caption = match count {
        1 => "1 card".to_owned(),
        _ if cards.len() < *count => format!("{count} cards; the top {} are shown", cards.len()),
        _ => format!("{count} cards{}", if cards.is_empty() { "" } else { ", top first" }),
    };
    spread(cards) + &remark(&format!("{heading}{caption}"))
}

/// Thirteen playing cards fit in a row, so a pack is four.
fn spread(cards: &[View]) -> String {
    let face = |view: &View| match view {
        &View::Card(card) => playing_card(card),
        View::Number(text) | View::Name { text, .. } | View::Other(text) => {
            card_face(text, "color:#1c1c22;font-size:13px;max-width:120px;padding:0 5px", &escaped(text))
        }
        View::Deck(..) | View::Piles(..) => any_cards(view),
    };
    let faces: String = cards.iter().map(face).collect();
    format!(r#"<div style="display:flex;flex-wrap:wrap;max-width:560px">{faces}</div>"#)
}

fn playing_card(card: Card) -> String {
    let (sign, color) = match card.suit() {
        Some(Suit::Clubs) => ('♣', "#1c1c22"),
        Some(Suit::Diamonds) => ('♦', "#c21f28"),
        Some(Suit::Hearts) => ('♥', "#c21f28"),
        Some(Suit::Spades) => ('♠', "#1c1c22"),
        None => ('★', "#6a2c91"),
    };
    let written = card.to_string();
    let rank = if card.suit().is_some() { written[..written.len() - 1].trim_start_matches('^') } else { "Jk" };
    let edge = if card.is_face_up() { ";border:3px solid #d9a521" } else { "" };
    // The selector after the sign keeps phones from drawing it as an emoji.
    card_face(&written, &format!("color:{color};font-size:18px{edge}"), &format!("{rank}<br>{sign}\u{FE0E}"))
}

fn card_face(title: &str, style: &str, face: &str) -> String {
    const CARD: &str = "display:flex;align-items:center;justify-content:center;box-sizing:border-box;min-width:38px;\
        min-height:54px;margin:2px;border:1px solid #8a8a8a;border-radius:5px;background:#fffefa;font-weight:600;\
        line-height:1.1;text-align:center;overflow-wrap:anywhere";
    format!(r#"<span title="{}" style="{CARD};{style}">{face}</span>"#, escaped(title))
}

fn chart(Figures { exactly, totals, .. }: &Figures) -> String {
    let chart = &exactly.chart;
    let bars = &chart.bars[..chart.bars.len().min(MOST_ROWS)];
    let below_zero = -bars.iter().map(Bar::length).fold(0.0, f64::min);
    let scale = BAR_PIXELS / f64::max(1.0, below_zero + bars.iter().map(Bar::length).fold(0.0, f64::max));
    let mut series: Vec<&str> = Vec::new();
    let mut rows = Vec::new();
    for bar in bars.iter().chain(&chart.total) {
        let name = bar.series.as_deref().unwrap_or_default();
        series.extend((!series.contains(&name)).then_some(name));
        let color = SERIES_COLORS[series.iter().take_while(|&&other| other != name).count() % SERIES_COLORS.len()];
        let (start, width) = (scale * (below_zero + bar.length().min(0.0)), scale * bar.length().abs());
        let drawn = format!(
            r#"<div style="height:14px;margin-left:{start:.1}px;width:{width:.1}px;background:{color}"></div>"#
        );
        let label = heading(format!("{} {name}", bar.label).trim_end());
        rows.push([label, cell(&drawn), cell(&weight(&bar.weight)), cell(&escaped(&bar.percent))].concat());
    }
    let mean = totals.iter().map(|totals| {
        let decimal = totals.mean.decimal.as_deref().unwrap_or_default();
        let exact =
            if totals.mean.text.len() <= LONGEST_WEIGHT || decimal.is_empty() { &totals.mean.text[..] } else { "" };
        format!("Mean {exact} {decimal}")
    });
    let remarks: String = mean.chain(chart.remarks.iter().cloned()).map(|text| remark(&text)).collect();
    framed(&[], rows) + &shortened(bars.len(), chart.bars.len(), "rows") + &remarks
}

/// A fraction that would push the chart off the page shows when the pointer is over it.
fn weight(exact: &str) -> String {
    if exact.len() <= LONGEST_WEIGHT {
        escaped(exact)
    } else {
        format!(r#"<span title="{}">…</span>"#, escaped(exact))
    }
}

fn table(table: &Table) -> String {
    let value = |Cell { text, decimal, .. }: &Cell| match decimal {
        Some(decimal) => cell(&format!(r#"{} <span style="opacity:0.7">{}</span>"#, escaped(text), escaped(decimal))),
        None => cell(&escaped(text)),
    };
    let rows: Vec<String> = table.rows.iter().take(MOST_ROWS).map(|row| row.iter().map(value).collect()).collect();
    let note = shortened(rows.len(), table.len, "rows");
    framed(&table.header, rows) + &note + &table.remark.map(remark).unwrap_or_default()
}

fn grid(Grid { table, axes: [down, across], legend, cells }: &Grid) -> String {
    let swatch = |&option: &usize| {
        let style = "display:inline-block;flex:auto;min-width:1.4em;padding:2px 4px;color:#1c1c22;text-align:center";
        let (name, sign) = (escaped(&legend[option].name), escaped(&legend[option].sign));
        let color = OPTION_COLORS[option % OPTION_COLORS.len()];
        format!(r#"<span title="{name}" style="{style};background:{color}">{sign}</span>"#)
    };
    let square = |options: &Vec<usize>| {
        format!(
            r#"<td style="padding:1px"><div style="display:flex">{}</div></td>"#,
            String::from_iter(options.iter().map(swatch))
        )
    };
    let rows = table
        .rows
        .iter()
        .zip(cells)
        .map(|(row, squares)| heading(&row[0].text) + &String::from_iter(squares.iter().map(square)));
    let meanings = legend
        .iter()
        .enumerate()
        .map(|(option, meaning)| format!("{} {} &ensp;", swatch(&option), escaped(&meaning.name)));
    let axes = remark(&format!("Down: {down}. Across: {across}."));
    format!("{axes}{}<div>{}</div>", framed(&table.header, rows.collect()), String::from_iter(meanings))
}

fn framed(header: &[String], rows: Vec<String>) -> String {
    let names: String = header.iter().map(|name| heading(name)).collect();
    let head = if header.is_empty() { String::new() } else { format!("<thead><tr>{names}</tr></thead>") };
    let body: String = rows.iter().map(|row| format!("<tr>{row}</tr>")).collect();
    format!(r#"<table style="margin:4px 0;border-collapse:collapse">{head}<tbody>{body}</tbody></table>"#)
}

fn heading(text: &str) -> String {
    format!(r#"<th style="padding:2px 8px">{}</th>"#, escaped(text))
}

fn cell(html: &str) -> String {
    format!(r#"<td style="padding:2px 8px">{html}</td>"#)
}

fn shortened(shown: usize, count: usize, things: &str) -> String {
    if shown < count { remark(&format!("The first {shown} of {count} {things}")) } else { String::new() }
}

fn remark(text: &str) -> String {
    format!(r#"<div style="margin:2px 0 6px;font-size:12px;opacity:0.7">{}</div>"#, escaped(text))
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
