//! Bytes to text, for scripts and data alike.

use std::borrow::Cow;

use encoding_rs::{DecoderResult, Encoding, WINDOWS_1252};

use crate::error::{Code, DataPlace, Error, Result};
use crate::limits::{MAX_FILE_BYTES, too_large_a_file};
use crate::source::line_and_column;
use crate::wording::grouped;

const SAVE_AS_UTF_8: &str = "open it in an editor and save it again with the encoding UTF-8";

#[derive(Debug)]
pub struct Decoded {
    pub text: String,
    pub note: Option<String>,
}

/// Reads UTF-8, UTF-16 with a byte order mark, or failing those Windows-1252, and makes every line end in LF.
pub fn decode(name: &str, bytes: Vec<u8>) -> Result<Decoded> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(too_large_a_file(name));
    }
    let (text, note) = match Encoding::for_bom(&bytes) {
        Some((encoding, mark)) => (decode_marked(name, encoding, &bytes[mark..])?, None),
        None if bytes.contains(&0) => return Err(not_text(name, &bytes)),
        None => match String::from_utf8(bytes) {
            Ok(text) => (text, None),
            Err(error) => {
                let (text, _) = WINDOWS_1252.decode_without_bom_handling(error.as_bytes());
                let note = format!("{name} is not UTF-8, so it was read as Windows-1252");
                (text.into_owned(), Some(format!("{note}; if any letters look wrong, save it as UTF-8")))
            }
        },
    };
    Ok(Decoded { text: with_line_feeds(text.into()).into_owned(), note })
}

pub fn with_line_feeds(text: Cow<'_, str>) -> Cow<'_, str> {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text }
}

/// A byte order mark is a promise, so bytes that break it are an error rather than a reason to guess again.
fn decode_marked(name: &str, encoding: &'static Encoding, bytes: &[u8]) -> Result<String> {
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let mut text = String::with_capacity(decoder.max_utf8_buffer_length_without_replacement(bytes.len()).unwrap_or(0));
    let (outcome, _) = decoder.decode_to_string_without_replacement(bytes, &mut text, true);
    // UTF-32 starts with the same mark as UTF-16, and this is how it shows.
    if text.contains('\0') {
        return Err(Code::Data.error(format!("{name} is not text in UTF-8 or UTF-16")).help(SAVE_AS_UTF_8));
    }
    if outcome == DecoderResult::InputEmpty {
        return Ok(text);
    }
    let mut text = with_line_feeds(text.into()).into_owned();
    let start = text.len();
    let line = grouped(line_and_column(&text, start).0);
    text.push(char::REPLACEMENT_CHARACTER);
    let message = format!("line {line} of {name}: the file is marked as {}, but is damaged here", encoding.name());
    let mut error = Code::Data.error(message).help(SAVE_AS_UTF_8);
    error.data = Some(DataPlace { name: name.into(), range: start..text.len(), text });
    Err(error)
}

fn not_text(name: &str, bytes: &[u8]) -> Error {
    // In UTF-16, each Latin letter is one byte and a zero.
    let pairs = || bytes.chunks_exact(2).take(256);
    let is_letter = |pair: &&[u8]| matches!(**pair, [0, b'\t'..=b'~'] | [b'\t'..=b'~', 0]);
    let (what, help) = if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0") {
        ("is a spreadsheet, a document or a zip archive, not text", "open it, and save the deck as CSV or plain text")
    } else if pairs().filter(is_letter).count() * 2 > pairs().count() {
        ("looks like UTF-16 without a byte order mark", SAVE_AS_UTF_8)
    } else {
        ("is not a text file", "check the path, or save the file as plain text")
    };
    Code::Data.error(format!("{name} {what}")).help(help)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn utf_16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(to_bytes).collect()
    }

    #[test]
    fn every_encoding_gives_the_same_text() {
        let cases = [
            ("é ’\u{A0}\na\n\nb".into(), false),
            ("\u{FEFF}é ’\u{A0}\r\na\r\rb".into(), false),
            (utf_16("\u{FEFF}é ’\u{A0}\r\na\r\n\r\nb", u16::to_le_bytes), false),
            (utf_16("\u{FEFF}é ’\u{A0}\ra\n\rb", u16::to_be_bytes), false),
            (b"\xE9 \x92\xA0\r\na\n\nb".to_vec(), true),
        ];
        for (bytes, noted) in cases {
            let decoded = decode("a.txt", bytes).unwrap();
            assert_eq!(decoded.text, "é ’\u{A0}\na\n\nb");
            assert_eq!(decoded.note.map(|note| note.starts_with("a.txt is not UTF-8")), noted.then_some(true));
        }
    }

    #[test]
    fn what_is_not_text_is_refused() {
        let cases: [(&[u8], &str); 8] = [
            (b"\xFF\xFEa\0\r\0b", "line 2 of a: the file is marked as UTF-16LE, but is damaged here"),
            (b"\xFE\xFF\xD8\x00\0a", "line 1 of a: the file is marked as UTF-16BE, but is damaged here"),
            (b"\xEF\xBB\xBFa\n\n\xE9!", "line 3 of a: the file is marked as UTF-8, but is damaged here"),
            (b"\xFF\xFE\0\0a\0\0\0", "a is not text in UTF-8 or UTF-16"),
            (b"A\0S\0", "a looks like UTF-16 without a byte order mark"),
            (b"\0A\0S", "a looks like UTF-16 without a byte order mark"),
            (b"PK\x03\x04\x14\0", "a is a spreadsheet, a document or a zip archive, not text"),
            (b"\x7FELF\x02\x01\0\0", "a is not a text file"),
        ];
        for (bytes, message) in cases {
            assert_eq!(decode("a", bytes.to_vec()).unwrap_err().message, message);
        }
    }

    #[test]
    fn the_size_limit_is_exact() {
        assert_eq!(decode("a", vec![b' '; MAX_FILE_BYTES]).unwrap().text.len(), MAX_FILE_BYTES);
        assert_eq!(decode("a", vec![b' '; MAX_FILE_BYTES + 1]).unwrap_err().code, Code::Limit);
    }
}
