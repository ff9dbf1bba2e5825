//! From the bytes of a file to its text.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::Mistake;

const MAX_FILE_BYTES: usize = 16 << 20;

/// The text of the file at `path`.
pub fn read(path: impl AsRef<Path>) -> Result<String, Mistake> {
    let file = path.as_ref().display().to_string();
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|opened| opened.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| Mistake::new(&file, 1, format!("cannot read this file: {error}")))?;
    text(&file, &bytes)
}

/// The text of a file saved as UTF-8, or as UTF-16 with a byte order mark. Lines end in `\n`.
pub fn text(file: &str, bytes: &[u8]) -> Result<String, Mistake> {
    if bytes.len() > MAX_FILE_BYTES {
        let cause = format!("this file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20);
        return Err(Mistake::new(file, 1, cause).with_hint("split it into several files"));
    }
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let unreadable = |c: char| c == '\0' || (malformed && c == char::REPLACEMENT_CHARACTER);
    match text.lines().position(|line| line.contains(unreadable)) {
        Some(index) => {
            Err(Mistake::new(file, index + 1, "this line is not UTF-8").with_hint("save the file as UTF-8"))
        }
        None => Ok(text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn byte_order_marks_and_line_ends_make_no_difference() {
        let utf16: Vec<u8> = "\u{feff}é\r\nb".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in ["é\nb".as_bytes(), "\u{feff}é\rb".as_bytes(), &utf16] {
            assert_eq!(text("f", bytes).unwrap(), "é\nb");
        }
    }

    #[test]
    fn another_encoding_is_refused_at_its_line() {
        assert_eq!(text("f", b"a\ncaf\xe9").unwrap_err().line, 2);
        assert_eq!(text("f", b"a\0b\0").unwrap_err().cause, "this line is not UTF-8");
    }

    #[test]
    fn a_file_without_end_is_refused() {
        assert!(read("/dev/zero").unwrap_err().cause.contains("limit of 16 MiB"));
    }
}
