//! Scripts and decks as people save them. The reader's own tests have the finer points.

use crate::support::{folder_with, trick_in, trick_reading};

/// The text in each encoding and with each kind of line end.
fn ways_to_save(text: &str) -> Vec<Vec<u8>> {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| format!("\u{FEFF}{text}").encode_utf16().flat_map(bytes).collect();
    vec![
        text.into(),
        format!("\u{FEFF}{text}").into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.replace(' ', "\u{A0}").into(),
        text.replace('û', "u\u{302}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        text.chars().map(|latin| latin as u8).collect(),
    ]
}

#[test]
fn a_script_runs_however_it_was_saved() {
    for bytes in ways_to_save("# Lim-Dûl\nlet dûl = \"Lim-Dûl the\"\n[dûl]\n  | copies 2\n") {
        let folder = folder_with(&[("a.trick", &bytes[..]), ("b.trick", "use \"a.trick\"; len dûl".as_bytes())]);
        let run = trick_in(&folder, &["a.trick"]);
        assert_eq!(run.success(), r#"[["Lim-Dûl the"], ["Lim-Dûl the"]]"#);
        assert_eq!(run.errors.contains("Windows-1252"), bytes.contains(&0xFB) && !bytes.contains(&0));
        assert_eq!(trick_in(&folder, &["b.trick"]).success(), "11");
    }
    assert_eq!(trick_reading("[A♠\u{FE0F} 10♥\u{FE0E}]", &[]).success(), "[AS, 10H]");
}

#[test]
fn a_deck_is_the_same_however_it_was_saved() {
    let layouts = [
        "2 Lim-Dûl\n1 Ice Storm\n",
        "DECK\n2x Lim-Dûl (ALL) 107 *F*\n\nIce Storm x1\n",
        "name,count\nLim-Dûl,2\nIce Storm,1\n",
        "My deck;\n;\nQUANTITY;Card Name\n2;Lim-Dûl\n;\n1;\"Ice Storm\"\n",
        "Count\tName\n2\tLim-Dûl\n1\tIce Storm\n",
    ];
    for bytes in layouts.into_iter().flat_map(ways_to_save) {
        let run = trick_reading(bytes, &["-e", "load \"-\""]);
        assert_eq!(run.success(), r#"["Lim-Dûl", "Lim-Dûl", "Ice Storm"]"#);
    }
}

#[test]
fn json_keeps_its_numbers_exact() {
    let run = trick_reading(r#"{"odds": [0.1, 1e20], "hand": null}"#, &["-e", "load \"-\""]);
    assert_eq!(run.success(), r#"["odds": [1/10, 100000000000000000000], "hand": none]"#);
}

#[test]
fn cards_that_are_left_out_get_a_note() {
    let run = trick_reading("2 Mage\n\nSideboard\n3 Rogue\n", &["-e", "load \"-\" | len"]);
    assert_eq!(run.success(), "2");
    assert!(run.errors.starts_with("note: ") && run.errors.contains('3'), "{}", run.errors);
}

#[test]
fn a_near_miss_for_a_loaded_name_gets_one_note() {
    let program = r#"let early = "fire"; let d = load "-"
                     ["Urza's Rage", "Mountian", "Mountain", "Mountains: ", "Island"] | map { count it d }; count early d"#;
    let run = trick_reading("1 Urza’s Rage\n2 Mountain\n1 Fire // Ice\n", &["-e", program]);
    assert_eq!(run.success(), "[0, 0, 2, 0, 0]\n0");
    let meant: Vec<_> = run.errors.lines().map(|note| note.split("did you mean ").nth(1).unwrap()).collect();
    assert_eq!(meant, ["\"Fire // Ice\"?", "\"Urza’s Rage\"?", "\"Mountain\"?"]);
}

#[test]
fn an_error_in_a_data_file_points_into_it() {
    let files = [
        ("typo.txt", "AS KH\n2D 1O H\n"),
        ("bare.txt", "4 Mage\nRogue\n"),
        ("huge.txt", "1 Mage\n99999999999999 Rogue"),
    ];
    let folder = folder_with(&files);
    for (file, place) in [("typo.txt", "typo.txt:2:4"), ("bare.txt", "bare.txt:2:1"), ("huge.txt", "huge.txt:2:1")] {
        trick_in(&folder, &["-e", &format!("load \"{file}\"")]).fails(1, place).fails(1, "<code>:1:6");
    }
}

#[test]
fn use_starts_from_its_file_and_load_from_the_working_folder() {
    let files =
        [("lib/a.trick", "use \"b.trick\"; load name"), ("lib/b.trick", "let name = \"d.txt\""), ("d.txt", "1 2")];
    assert_eq!(trick_in(folder_with(&files), &["lib/a.trick"]).success(), "[1, 2]");
}

#[test]
fn a_cycle_of_use_or_a_binary_script_is_refused() {
    let files: [(_, &[u8]); 3] =
        [("a.trick", b"use \"b.trick\""), ("b.trick", b"use \"./a.trick\""), ("c", b"\x7fELF\0\x01")];
    let folder = folder_with(&files);
    trick_in(&folder, &["a.trick"]).fails(1, "uses itself");
    trick_in(&folder, &["c"]).fails(2, "not");
    trick_in(&folder, &["-e", "use \".\""]).fails(1, "it is a folder");
}
