//! Deck lists: names, counts, headings, titles, and the lines that read two ways.

use super::{assert_cured, assert_noted, assert_reads, load};

#[test]
fn lists_give_names_in_order() {
    assert_reads(&[
        ("4 Lightning Bolt\n2x Mage\nRogue x3\n0 Opt", "4 Lightning Bolt|2 Mage|3 Rogue"),
        ("Mage\nMage\n\nIce  Storm\u{A0}\nMage", "2 Mage|1 Ice Storm|1 Mage"),
        ("# Burn, v2\n// by me\nDeck\nCreatures (4)\n4 Mage\n\nLANDS:\n2 Island", "4 Mage|2 Island"),
        ("[Main]\n1 Jace, the Mind Sculptor\n2 Fire // Ice", "1 Jace, the Mind Sculptor|2 Fire // Ice"),
        ("4 Mage,,\n,,\n\"1 Kongming, \"\"Dragon\"\"\",\"\"", "4 Mage|1 Kongming, \"Dragon\""),
        ("1 Se\u{301}ance\n1 Séance", "2 Séance"),
        ("24 Lands\n36 Spells", "24 Lands|36 Spells"),
        ("4 Ad Nauseam\n4 As Foretold", "4 Ad Nauseam|4 As Foretold"),
        ("1 Borrowing 100,000 Arrows\n1 Opt", "1 Borrowing 100,000 Arrows|1 Opt"),
        ("1 Opt (XLN) 65", "1 Opt"),
        ("Red 1\nRed 2\n2 of Cups", "1 Red 1|1 Red 2|1 2 of Cups"),
        ("Joker\nBatman", "1 Joker|1 Batman"),
        ("4 Queen of Hearts\n2 Alice", "4 Queen of Hearts|2 Alice"),
        ("2 Ace of Spades\n1 kh\n2 Joker", "cards AS AS KH Joker Joker"),
        ("Deck\n2 Joker", "cards Joker Joker"),
    ]);
}

#[test]
fn sections_are_left_out_with_a_note() {
    let arena = "Companion\n1 Lurrus (IKO) 226\n\nDeck\n4 Opt (XLN) 65\n\nSideboard\n2 Duress";
    let archidekt = "1x Atraxa (c16) 28 [Commander{top}]\n1x Opt (xln) 65 *F* [Draw]\n2x Shock [Maybeboard{noDeck}]";
    let deckstats = "//Main\n1 [C16#28] Atraxa # !Commander\n4 [XLN] Opt\n\n//Sideboard\nSB: 2 Duress";
    assert_noted(&[
        (arena, "4 Opt", "kept 4 cards and left out Companion (1 card), Sideboard (2 cards)"),
        ("About\nName Burn, v2\n\n4 Opt", "4 Opt", "skipped 1 line with no card: `Name Burn, v2`"),
        (archidekt, "1 Opt", "Commander (1 card), Maybeboard (2 cards)"),
        (deckstats, "4 Opt", "Commander (1 card), Sideboard (2 cards)"),
        ("// COMMANDER\n1 Atraxa\n\n4 Opt", "4 Opt", "Commander (1 card)"),
        ("4 Opt\nSIDEBOARD:\n\n1 Duress\n\n2 Shock", "4 Opt", "Sideboard (3 cards)"),
        ("4 Opt\nSideboard\nCreatures\n1 Mage\nLands\n1 Island", "4 Opt", "Sideboard (2 cards)"),
        ("Sideboard\n1 Mage\n\nSorcery\n4 Duress", "4 Duress", "Sideboard (1 card)"),
        ("4 Opt\n2 Mage\nTotal: 6", "4 Opt|2 Mage", "line 3 of deck: skipped 1 line of totals"),
        ("4 Opt\n4 cards", "4 Opt", "`4 cards`"),
        ("4 Opt\n-----MARKET-----\n1 Zap", "4 Opt", "Market (1 card)"),
        ("4 Opt\nCommander: Atraxa", "4 Opt", "Commander (1 card)"),
        ("3 Ash\n# Extra Deck\n1 Zeus\n\n1 Ty\n!side\n2 Nib", "3 Ash", "Extra Deck (2 cards), Sideboard (2 cards)"),
        ("Monster\n3 Ash\nTrap\n1 Hole\nExtra\n1 Zeus\nSide\n2 Nib", "3 Ash|1 Hole", "Extra Deck (1 card), Side"),
        ("//Tokens\n1 Goblin\n//Draw\n4 Opt", "4 Opt", "Tokens (1 card)"),
        ("統率者\n1 Atraxa\n\nデッキ\n4 選択\n\nRE\u{301}SERVE\n1 Choc", "4 選択", "Commander (1 card), Sideboard"),
        ("# nothing\n", "", "this gives a deck with no cards"),
    ]);
    assert_reads(&[
        ("1 Opt [Draw,Sideboard]", "1 Opt"),
        ("1x Opt (xln)\n1x Zap (m21)", "1 Opt|1 Zap"),
        ("Creatures\nMage\nLand:\nBog", "1 Mage|1 Bog"),
        ("1x Land\n1 \"Mage (big)\"", "1 Land|1 Mage (big)"),
        ("Soldado\nComandante\nToken\nExtra", "1 Soldado|1 Comandante|1 Token|1 Extra"),
        ("4 Opt\n# Extra\n1 Shock", "4 Opt|1 Shock"),
    ]);
}

#[test]
fn only_one_layout_implies_a_sideboard() {
    assert_noted(&[
        ("60 Opt\n\n15 Duress", "60 Opt", "Sideboard (15 cards)"),
        ("\n58 Mage\n2 Opt\n\n\n2 Opt\n1 Duress\n\n", "58 Mage|2 Opt", "Sideboard (3 cards)"),
    ]);
    assert_cured(&[
        ("59 Opt\n\n«15 Duress»", "`Sideboard`", "59 Opt\n\nSideboard\n15 Duress", "59 Opt"),
        ("60 Opt\n\n«16 Duress»", "`Deck`", "60 Opt\n\nDeck\n16 Duress", "60 Opt|16 Duress"),
        ("99 Opt\n\n«1 Atraxa»", "`Commander`", "99 Opt\n\nCommander\n1 Atraxa", "99 Opt"),
        ("240 Opt\n\n«10 Bog»", "`Deck`", "240 Opt\n\nDeck\n10 Bog", "240 Opt|10 Bog"),
        ("30 Opt\n\n30 Elf\n\n«15 Zap»", "`Sideboard`", "30 Opt\n\n30 Elf\n\nSideboard\n15 Zap", "30 Opt|30 Elf"),
        ("Deck\n60 Opt\n\n«15 Duress»", "`Sideboard`", "Deck\n60 Opt\n\nSideboard\n15 Duress", "60 Opt"),
    ]);
    assert_reads(&[
        ("40 Opt\n\n20 Island", "40 Opt|20 Island"),
        ("30 Opt\n\n20 Elf\n\n10 Island", "30 Opt|20 Elf|10 Island"),
        ("4 Opt\n\n2 Island", "4 Opt|2 Island"),
        ("50 Opt\n\nLands\n10 Island", "50 Opt|10 Island"),
    ]);
    let loaded = load("deck", "Burn\n\n60 Opt\n\n15 Duress").unwrap();
    assert_eq!(loaded.deck, "60 Opt");
}

#[test]
fn titles_and_headings_are_skipped_with_a_note() {
    assert_noted(&[
        ("Burn\n\n4 Mage", "4 Mage", "read 1 line with no count as a title or a heading: `Burn`"),
        ("Burn, v2\nfor Friday\nDeck\n4 Mage", "4 Mage", "`Burn, v2`, `for Friday`"),
        ("Burn\n\nRamp (1)\n1 Ring\n\ncard draw\n\n2 Opt", "1 Ring|2 Opt", "`Burn`, `Ramp (1)`, `card draw`"),
        ("1 Ring\nDraw:\n2 Opt\n**Burn**\n3 Shock", "1 Ring|2 Opt|3 Shock", "`Draw:`, `**Burn**`"),
        ("1 Ring [Ramp]\nDraw\n2 Opt [Draw]", "1 Ring|2 Opt", "`Draw`"),
        ("[Heroes]\nAnn\nFoes:\nOrc", "1 Ann|1 Orc", "`[Heroes]`, `Foes:`"),
        ("Format: Modern\n4 Mage\n---\nhttps://example.com/1", "4 Mage", "skipped 3 lines with no card"),
    ]);
}

#[test]
fn a_counted_line_is_a_card_whatever_it_says() {
    assert_reads(&[("Hero: Zero x2\nN: A. B. x1\nMade with Love x1", "2 Hero: Zero|1 N: A. B.|1 Made with Love")]);
}

#[test]
fn what_may_be_a_card_is_refused() {
    assert_cured(&[
        ("4 Mage\n«Rogue»\n2 Opt", "`1x`", "4 Mage\n1x Rogue\n2 Opt", "4 Mage|1 Rogue|2 Opt"),
        ("4 Mage\n\n«Rogue»", "`1x`", "4 Mage\n\n1x Rogue", "4 Mage|1 Rogue"),
        ("«Ring»\nOpt\n\nLands\n9 Island", "`1x`", "1x Ring\n1x Opt\n\nLands\n9 Island", "1 Ring|1 Opt|9 Island"),
        ("Creatures\n«Mage»\n4 Rogue", "`1x`", "Creatures\n1x Mage\n4 Rogue", "1 Mage|4 Rogue"),
        ("«- Ring»\n- 4 Opt", "`1x`", "- 1x Ring\n- 4 Opt", "1 Ring|4 Opt"),
        ("«Ring (C21) 263»\n4 Opt", "`1x`", "1x Ring (C21) 263\n4 Opt", "1 Ring|4 Opt"),
        (",«Ring»\n4,Opt", "`1x`", "1x Ring\n4,Opt", "1 Ring|4 Opt"),
        ("«Ramp»\n2 Ring\n\nDraw\n4 Opt", "`:`", "Ramp:\n2 Ring\n\nDraw:\n4 Opt", "2 Ring|4 Opt"),
        ("«Rogue»\n4 Mage", "`1x`", "1x Rogue\n4 Mage", "1 Rogue|4 Mage"),
        ("4 Mage\n\n«Rogues»\n2 Thief", "`:`", "4 Mage\n\nRogues:\n2 Thief", "4 Mage|2 Thief"),
        ("Open\n\n«HEROES»\nAnn\n3x Bo\nCy", "`:`", "Open:\n\nHEROES:\n1x Ann\n3x Bo\n1x Cy", "1 Ann|3 Bo|1 Cy"),
        ("«Land»\nLand\nMage", "`1x`", "1x Land\n1x Land\n1x Mage", "2 Land|1 Mage"),
        ("«Land»\nBog\nFen", "`:`", "Land:\nBog\nFen", "1 Bog|1 Fen"),
        ("«Leader»\n1 Ann\n\nDeck\n4 Opt", "`Sideboard`", "Sideboard\n1 Ann\n\nDeck\n4 Opt", "4 Opt"),
        ("Deck\n1 Opt\n\n«Ramp»\n2 Ring", "`Deck`", "Deck\n1 Opt\n\nDeck\n2 Ring", "1 Opt|2 Ring"),
        ("«Commander»\n1 Ann\n4 Opt", "`Deck`", "Commander\n1 Ann\nDeck\n4 Opt", "4 Opt"),
        ("4 Mage\n«Lands (24)»\n9 Bog", "remove", "4 Mage\nLands\n9 Bog", "4 Mage|9 Bog"),
        ("«2021 Open»\n\n4 Opt", "`# `", "# 2021 Open\n\n4 Opt", "4 Opt"),
        ("«60 Card Burn»\n\n4 Opt", "`# `", "# 60 Card Burn\n\n4 Opt", "4 Opt"),
        ("4 Opt\n\n«Egg Deck:»\n2 Egg", "`Sideboard`", "4 Opt\n\nSideboard\n2 Egg", "4 Opt"),
        ("1 Prize\n«1999 Blank»", "`1999x`", "1 Prize\n1999x Blank", "1 Prize|1999 Blank"),
        ("«4 Elf (ice)»\n2 Elf (fire)", "quotes", "4 \"Elf (ice)\"\n2 \"Elf (fire)\"", "4 Elf (ice)|2 Elf (fire)"),
        ("«4 Opt (xln)»", "capitals", "4 Opt (XLN)", "4 Opt"),
        ("4 Opt\n2 «#REF!»", "card's name", "4 Opt\n2 Zap", "4 Opt|2 Zap"),
        ("«Cost,Spell»\n4,Fireball", "header", "Cost,Name\n4,Fireball", "1 Fireball"),
        ("4 Opt\nSB\n1 Duress\n\n«Burn»\n2 Shock", "`Deck`", "4 Opt\nSB\n1 Duress\n\nDeck\n2 Shock", "4 Opt|2 Shock"),
    ]);
}

#[test]
fn a_comma_is_part_of_a_name_among_lines_that_have_none() {
    assert_reads(&[
        ("Opt\nJace, Adept // Jace, Unbound", "1 Opt|1 Jace, Adept // Jace, Unbound"),
        ("1 Big Apple, 3 a.m. (TMT) 42\n2 Opt", "1 Big Apple, 3 a.m.|2 Opt"),
        ("2 Opt\n1 Spider, 2099 Edition", "2 Opt|1 Spider, 2099 Edition"),
    ]);
    assert_cured(&[
        ("«4 Mage, 2 Rogue»\n1 Opt", "own line", "4 Mage\n2 Rogue\n1 Opt", "4 Mage|2 Rogue|1 Opt"),
        ("«1 Big Apple, 3 a.m.»", "double quotes", "1 \"Big Apple, 3 a.m.\"", "1 Big Apple, 3 a.m."),
        ("«Ann, Bo»\nCy, Di\nEd", "own line", "Ann\nBo\nCy\nDi\nEd", "1 Ann|1 Bo|1 Cy|1 Di|1 Ed"),
        ("«Mage|4»\nRogue|2", "header", "name,count\nMage|4\nRogue|2", "4 Mage|2 Rogue"),
        ("«Mage    red»\nRogue   blue", "own line", "Mage\nRogue", "1 Mage|1 Rogue"),
    ]);
}

#[test]
fn a_line_that_reads_two_ways_is_refused() {
    assert_cured(&[
        ("«Jace, Adept»", "double quotes", "\"Jace, Adept\"", "1 Jace, Adept"),
        ("Opt\n«Mage, Rogue, Monk»", "own line", "Opt\nMage\nRogue\nMonk", "1 Opt|1 Mage|1 Rogue|1 Monk"),
        ("Opt\n«Mage, 4»", "`name,count`", "name,count\nOpt,1\nMage, 4", "1 Opt|4 Mage"),
        ("«4,Mage,XLN»", "header", "count,name,set\n4,Mage,XLN", "4 Mage"),
        ("«4, Mage, XLN»", "header", "count, name, set\n4, Mage, XLN", "4 Mage"),
        ("Opt\n«<b>Mage</b>»", "plain text", "Opt\nMage", "1 Opt|1 Mage"),
        ("«Mage, Rogue»", "own line", "Mage\nRogue", "1 Mage|1 Rogue"),
        ("«\"Mage\",\"Rogue\"»", "own line", "\"Mage\"\n\"Rogue\"", "1 Mage|1 Rogue"),
        ("«Mage;4»\nRogue;2", "`name,count`", "name,count\nMage;4\nRogue;2", "4 Mage|2 Rogue"),
        ("«4\tMage\tXLN»", "header", "count\tname\tset\n4\tMage\tXLN", "4 Mage"),
        ("«AS KH and so on»", "double quotes", "\"AS KH and so on\"", "1 AS KH and so on"),
        ("Mage\nRogue\n«1. Monk»", "remove the numbers", "Mage\nRogue", "1 Mage|1 Rogue"),
        ("«4 X Marks the Spot»", "`4x Mage`", "4x X Marks the Spot", "4 X Marks the Spot"),
        ("«4 Mage x2»", "double quotes", "1x \"4 Mage x2\"", "1 4 Mage x2"),
        ("«+2 Mace»", "`1x`", "1x \"+2 Mace\"", "1 +2 Mace"),
        ("Mage\nRogue\n«7»", "`1x 7`", "1x Mage\n1x Rogue\n1x 7", "1 Mage|1 Rogue|1 7"),
        ("2 Opt\n«4 [XLN]»", "add the name", "2 Opt\n4 [XLN] Mage", "2 Opt|4 Mage"),
        ("«60 cards»\n60 Opt", "`# `", "# 60 cards\n60 Opt", "60 Opt"),
    ]);
}

#[test]
fn a_list_that_reads_two_ways_is_refused() {
    assert_cured(&[
        ("4 Mage\n«Rogue»", "`1x`", "4 Mage\n1x Rogue", "4 Mage|1 Rogue"),
        ("«1,Mage»\n2,Opt\n3,Monk", "`1x Mage`", "1x Mage\n2,Opt\n3,Monk", "1 Mage|2 Opt|3 Monk"),
        ("«SAK HJ D98 C5»", "`K♦`", "A♠ K♠ J♥ 9♦ 8♦ 5♣", "cards AS KS JH 9D 8D 5C"),
        ("«1,Hearts»\n13,Spades", "`rank,suit`", "rank,suit\n1,Hearts\n13,Spades", "cards AH KS"),
        ("«Mage 4»\nRogue (2)", "`Mage x4`", "Mage x4\nRogue x2", "4 Mage|2 Rogue"),
        ("«name count»\nMage 4", "`name,count`", "name,count\nMage,4", "4 Mage"),
        ("«Name Suit»\nOrc Cups", "double quotes", "\"Name Suit\"\nOrc Cups", "1 Name Suit|1 Orc Cups"),
        ("«Karte Anzahl»\nMage 4\nOpt 2", "`name,count`", "name,count\nMage,4\nOpt,2", "4 Mage|2 Opt"),
        ("«Area 51»", "`1x`", "1x Area 51", "1 Area 51"),
        ("«1 AS»\n2 KH", "`1x Mage`", "1x AS\n2 KH", "cards AS KH KH"),
        ("«1 a»\n2 b\n3 e\n4 f\n5 g", "remove them", "a\nb\ne\nf\ng", "1 a|1 b|1 e|1 f|1 g"),
        ("«10 H»\n2 ♠", "no space", "10H\n2♠", "cards 10H 2S"),
        ("«10 H»", "`10x H`", "10x H", "10 H"),
        ("«6 Lands»\n4 Island\n2 Swamp", "`Lands (24)`", "Lands (6)\n4 Island\n2 Swamp", "4 Island|2 Swamp"),
        ("«4 Lands»\n4 Mage\n\n1 Opt", "`24x Lands`", "4x Lands\n4 Mage\n\n1 Opt", "4 Lands|4 Mage|1 Opt"),
        ("2x AS\n«2x 1H»", "`10H`", "2x AS\n2x AH", "cards AS AS AH AH"),
    ]);
}

#[test]
fn positions_are_not_counts() {
    let unmarked: String = (1..).zip("A23456789T".chars()).map(|(place, rank)| format!("{place},{rank}H\n")).collect();
    assert_reads(&[
        ("1) Mage\n2) Land", "1 Mage|1 Land"),
        ("1. 4 Mage\n2. 2x Opt", "4 Mage|2 Opt"),
        ("01.4C\n02.\t2 OF HEARTS", "cards 4C 2H"),
        (&unmarked, "cards AH 2H 3H 4H 5H 6H 7H 8H 9H 10H"),
    ]);
    assert_noted(&[
        ("My stack\n1. 4C\n2. 2H", "cards 4C 2H", "`My stack`"),
        ("1. Mage\nSideboard\n1. Opt", "1 Mage", "Sideboard (1 card)"),
    ]);
}

#[test]
fn a_gap_in_the_numbers_is_refused() {
    assert_cured(&[
        ("1. 4C\n«3. 7D»", "none missing", "1. 4C\n2. 2H\n3. 7D", "cards 4C 2H 7D"),
        ("«4) Mage»\n2) Opt", "`4x Mage`", "4x Mage\n2x Opt", "4 Mage|2 Opt"),
        ("«1. Mage»\n2. 4 Opt", "`1x`", "1. 1x Mage\n2. 4 Opt", "1 Mage|4 Opt"),
    ]);
}

#[test]
fn stars_go_unless_they_are_part_of_the_name() {
    assert_reads(&[
        ("Opt*\nOpt **\nA*\nA", "2 Opt|1 A*|1 A"),
        ("1 \"Opt*\"\n1 Opt (XLN)*", "1 Opt*|1 Opt"),
        ("name,count\nOpt*,2\nQ*bert*,1", "2 Opt|1 Q*bert*"),
    ]);
}

#[test]
fn a_lone_line_that_may_be_no_name_is_refused() {
    let lines = [
        "Asks",
        "AhKdQsJx",
        "D4 D6 D8",
        "https://example.com/decks/1",
        "CEBAIAIFB4WDANQIAEAQGDAUDAQSIJZUAIAQCBIFAEAQCBAA",
    ];
    for line in lines {
        assert_cured(&[(&format!("«{line}»"), "double quotes", &format!("\"{line}\""), &format!("1 {line}"))]);
    }
    assert_cured(&[("«4 Mage 2 Rogue»", "own line", "4 Mage\n2 Rogue", "4 Mage|2 Rogue")]);
    assert_reads(&[("1 Asks", "1 Asks"), ("name\nAsks", "1 Asks")]);
}
