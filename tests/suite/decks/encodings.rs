//! Bytes to text.

use encoding_rs::{GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

use super::{run, shown};

#[test]
fn an_encoding_with_no_mark_is_found_and_named() {
    let western = ["Séance", "Barad-dûr", "El-Hajjâj", "Æther Vial", "Urza’s Saga", "£5 Note"];
    let others = [(SHIFT_JIS, "稲妻"), (SHIFT_JIS, "青眼の白龍"), (GBK, "闪电击"), (WINDOWS_1251, "Молния")];
    for (encoding, name) in western.map(|name| (WINDOWS_1252, name)).into_iter().chain(others) {
        let (deck, notes) = run("load \"a\"", encoding.encode(&format!("4 {name}\r\n")).0).unwrap();
        assert_eq!(shown(&deck), format!("4 {name}"));
        assert!(matches!(&notes[..], [note] if note.contains(encoding.name())), "{notes:?}");
    }
}

#[test]
fn the_first_accent_may_come_late() {
    let bytes = ["# A long comment\n".repeat(50_000).as_bytes(), b"2 S\xE9ance"].concat();
    assert_eq!(shown(&run("load \"a\"", bytes).unwrap().0), "2 Séance");
}

#[test]
fn a_workbook_is_no_script() {
    assert!(
        run("use \"a\"", &b"PK\x03\x04"[..])
            .unwrap_err()
            .to_string()
            .contains("only text such as CSV can be read here")
    );
}

#[test]
fn what_is_not_text_is_refused() {
    let cases: [(&[u8], &str); 6] = [
        (b"\xFF\xFEa\0\r\0b", "line 2 of a: this is damaged UTF-16LE"),
        (b"\xFE\xFF\xD8\x00\0a", "line 1 of a: this is damaged UTF-16BE"),
        (b"\xEF\xBB\xBFa\n\n\xE9!", "line 3 of a: this is damaged UTF-8"),
        (b"\xFF\xFE\0\0a\0\0\0", "a is not a text file"),
        (b"A\0S\0", "its encoding is not marked"),
        (b"\x7FELF\x02\x01\0\0", "a is not a text file"),
    ];
    for (bytes, words) in cases {
        let error = run("load \"a\"", bytes).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}
