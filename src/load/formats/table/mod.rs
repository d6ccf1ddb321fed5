//! CSV and TSV files with a header.

mod header;
mod keys;
mod ranks;
mod row;

use csv::StringRecord;

pub use self::header::find as find_start;
use self::header::{Header, is_skipped, reader};
use self::row::Row;
use super::Format;
use crate::error::{Code, Result};
use crate::load::builder::DeckBuilder;
use crate::load::deck::Loaded;
use crate::load::input::Input;
use crate::load::sections::{Heading, Section};
use crate::load::text::{is_rule, short};

pub const FORMAT: Format = Format { recognises: |input| header::find(input).header().is_some(), read };

fn read(input: Input<'_>) -> Result<Loaded> {
    let start = header::find(input);
    let note = start.check(input)?;
    let mut builder = DeckBuilder::new(input);
    if let Some(header) = start.header() {
        read_rows(input.with_body(start.body), header, &mut builder)?;
    }
    builder.notes.splice(..0, note);
    builder.finish()
}

fn read_rows<'a>(input: Input<'a>, header: &Header<'_>, builder: &mut DeckBuilder<'a>) -> Result<()> {
    let body = input.body;
    let keys = if input.keeps_details { keys::of(header) } else { Vec::new() };
    for (key, _) in keys.iter().filter(|(_, column)| !header.titles[*column].is_empty()) {
        builder.details.add_key(key);
    }
    let mut section = Section::default();
    let mut records = reader(body, header.separator);
    let mut cells = StringRecord::new();
    let mut start: usize = 0;
    while records.read_record(&mut cells).map_err(|error| Code::Data.error(error.to_string()))? {
        input.budget.poll()?;
        let end = records.position().byte() as usize;
        let row = Row {
            input,
            header,
            keys: &keys,
            cells: &cells,
            text: body.get(start..end).unwrap_or(body).trim_matches('\n'),
        };
        start = end;
        row.check_quotes()?;
        let filled = row.cells().filter(|cell| !cell.is_empty()).take(2).count();
        if let Some(heading) = row.heading().filter(|_| filled == 1) {
            section.enter(heading);
            if heading == Heading::Type && builder.notes.is_empty() {
                let note = format!("`{}` has no count, so it and rows like it were read as headings", short(row.text));
                builder.notes.push(input.about(row.text, note));
            }
        } else if is_rule(row.text) {
            builder.skip(row.text);
        } else if filled > 0 && !is_skipped(row.text) && !row.repeats_header() {
            row.add_to(builder, section.aside)?;
            section.has_cards = true;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::load::tests::{assert_cured, assert_noted, assert_reads};

    #[test]
    fn rows_give_names_in_order() {
        let moxfield = "\"Count\",\"Tradelist Count\",\"Name\",\"Edition\"\n\"4\",\"1\",\"Jace, Adept\",\"m12\"";
        let manabox = "Binder Name,Binder Type,Name,Set code,Set name,Quantity\nBulk,deck,Opt,C21,Commander 2021,3";
        assert_reads(&[
            (moxfield, "4 Jace, Adept"),
            (manabox, "3 Opt"),
            ("name;count\nJace, Adept;4,0\nOpt;2x;;\nShock;0", "4 Jace, Adept|2 Opt"),
            ("count, name\n4.00, \"Ice\u{A0}Storm\"\n\n# note, 2\n,\nCOUNT, NAME\n1, Opt", "4 Ice Storm|1 Opt"),
            ("name,text\nMage,\"two\nlines\"\nLand,\nMage (RED),x", "1 Mage|1 Land|1 Mage (RED)"),
            ("name,count\nLand,24\nTotal War,1", "24 Land|1 Total War"),
            ("Name,Simple Name\nOpt (Borderless),Opt\nShock,", "1 Opt|1 Shock"),
            ("name,text\nMage,\"\nDraw, then discard\n\"\nOpt,\",\"", "1 Mage|1 Opt"),
            ("card,qty\nAce of Spades,2\njoker,1", "cards AS AS Joker"),
        ]);
    }

    #[test]
    fn what_is_left_out_is_noted() {
        let mtgo = "Card Name,Quantity,ID #,Sideboarded,\n\"Opt\",4,1,No,\n\"Duress\",2,2,Yes,";
        assert_noted(&[
            (mtgo, "4 Opt", "Sideboard (2 cards)"),
            ("Board,Qty,Name\nmain,4,Opt\nside,2,Duress\nmaybe,1,Shock", "4 Opt", "(2 cards), Maybeboard (1 card)"),
            ("qty,name,category\n4,Opt,Draw\n1,Atraxa,\"Commander,Ramp\"", "4 Opt", "Commander (1 card)"),
            ("qty,name,where\n4,Opt,box\n2,Duress,Sideboard", "4 Opt", "Sideboard (2 cards)"),
            ("qty,name\n4,Opt\nSideboard,\n2,Duress", "4 Opt", "Sideboard (2 cards)"),
            ("name,count\nOpt,4\nMage,2\nTOTAL:,6", "4 Opt|2 Mage", "line 4 of deck: skipped 1 row of totals"),
            ("set,name,count\nXLN,Opt,4\nTotal,,4", "4 Opt", "skipped 1 row of totals"),
            ("name,count\nOpt,4\nSubtotal,4\nMage,2\nSubtotal,2\n,6", "4 Opt|2 Mage", "skipped 3 rows of totals"),
            ("name,count\nLands,\nIsland,24", "24 Island", "`Lands,` has no count"),
            ("name,count\nOpt,4\n```", "4 Opt", "skipped 1 line"),
            ("name,anzahl\nOpt,4", "1 Opt", "no column is titled `count`"),
        ]);
    }

    #[test]
    fn an_unclear_row_is_refused() {
        assert_cured(&[
            ("name,count\n4 Aces,«four»", "whole number", "name,count\n4 Aces,4", "4 4 Aces"),
            ("name,count\nOpt,«1.000»", "`1000`", "name,count\nOpt,1000", "1000 Opt"),
            ("name,count\n\"A, B\",«-1»", "`1`", "name,count\n\"A, B\",1", "1 A, B"),
            ("name,count\nOpt,4\n\n«Mage,»", "`# `", "name,count\nOpt,4\n\n# Mage,", "4 Opt"),
            ("name,count\nOpt,4\n«,3»", "fill in", "name,count\nOpt,4\nMage,3", "4 Opt|3 Mage"),
            ("count,name\n«4,Jace, Adept»", "double quotes", "count,name\n4,\"Jace, Adept\"", "4 Jace, Adept"),
            ("count,name,set\n«4,Jace, Adept,»", "quotes", "count,name,set\n4,\"Jace, Adept\",", "4 Jace, Adept"),
            ("name,qty,note\n«Opt,4,\"a»\nMage,2,b", "close", "name,qty,note\nOpt,4,\"a\"\nMage,2,b", "4 Opt|2 Mage"),
            ("name,set\n«Opt,\"»\nMage,\"", "in full", "name,set\nOpt,X\nMage,X", "1 Opt|1 Mage"),
            ("set,name\n«\",Opt»\n\",Mage", "in full", "set,name\nX,Opt\nX,Mage", "1 Opt|1 Mage"),
            ("name,a,b,c\n«Opt,\",\",x»", "in full", "name,a,b,c\nOpt,y,y,x", "1 Opt"),
            ("set,name\nX,Opt\n«Y,〃»", "in full", "set,name\nX,Opt\nY,Opt", "2 Opt"),
            ("name,qty,note\n«Opt,4,\"a»\nMage,2,\"b", "close", "name,qty,note\nOpt,4,a\nMage,2,b", "4 Opt|2 Mage"),
            ("name,count\nOpt,4\n«Total,5»", "correct", "name,count\nOpt,4\nTotal,4", "4 Opt"),
            ("name,qty,board\nOpt,4,«extra»", "another title", "name,qty,box\nOpt,4,extra", "4 Opt"),
            ("name,qty,sideboard\nOpt,4,«1»", "`main`", "name,qty,sideboard\nOpt,4,main", "4 Opt"),
            ("card,qty\nAS,1\nKH,1\n«1H,1»", "`10H`", "card,qty\nAS,1\nKH,1\nAH,1", "cards AS KH AH"),
        ]);
    }
}
