//! UTF-16 and UTF-32, whose `unit_size` is 2 and 4 bytes.

use crate::Text;

routines! {
    /// The length in bytes of the longest valid prefix.
    fn wide_utf_valid_len(bytes: &[u8], unit_size: u64, is_big_endian: bool) -> u64 {
        let encoded_len = |character: char| if unit_size == 2 { character.len_utf16() as u64 * 2 } else { 4 };
        decode(bytes, unit_size, is_big_endian).map_while(|character| character.map(encoded_len)).sum()
    }

    /// Each invalid or incomplete code unit becomes U+FFFD.
    fn wide_utf_to_str(bytes: &[u8], unit_size: u64, is_big_endian: bool) -> Text {
        let mut text = Text::new();
        for character in decode(bytes, unit_size, is_big_endian) {
            text.push(character.unwrap_or(char::REPLACEMENT_CHARACTER));
        }
        text
    }
}

/// Each character, or `None` for an invalid or incomplete code unit.
fn decode(bytes: &[u8], unit_size: u64, is_big_endian: bool) -> impl Iterator<Item = Option<char>> {
    let (utf16, utf32) = if unit_size == 2 { (bytes, &[][..]) } else { (&[][..], bytes) };
    let ((utf16, utf16_tail), (utf32, utf32_tail)) = (utf16.as_chunks(), utf32.as_chunks());
    let read_u16 = move |&unit| if is_big_endian { u16::from_be_bytes(unit) } else { u16::from_le_bytes(unit) };
    let read_u32 = move |&unit| if is_big_endian { u32::from_be_bytes(unit) } else { u32::from_le_bytes(unit) };
    let is_truncated = !utf16_tail.is_empty() || !utf32_tail.is_empty();
    char::decode_utf16(utf16.iter().map(read_u16))
        .map(Result::ok)
        .chain(utf32.iter().map(read_u32).map(char::from_u32))
        .chain(is_truncated.then_some(None))
}
