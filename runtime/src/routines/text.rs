//! Searching, trimming and checking text. Positions are in bytes.

use memchr::{memchr, memmem};

use super::outcome;
use crate::Bytes;
use crate::routine::{RawStr, RawText};

routines! {
    /// The first index at or after `start` where `part` occurs.
    fn str_find(text: RawStr, part: RawStr, start: u64) -> (bool, u64) {
        let found = text.get(start as usize..).and_then(|rest| match part.0 {
            [byte] => memchr(*byte, rest),
            part => memmem::find(rest, part),
        });
        outcome(found.map(|offset| start + offset as u64))
    }

    fn str_find_last(text: RawStr, part: RawStr) -> (bool, u64) {
        outcome(memmem::rfind(&text, &part).map(|index| index as u64))
    }

    fn str_starts_with(text: RawStr, prefix: RawStr) -> bool { text.starts_with(&prefix) }
    fn str_ends_with(text: RawStr, suffix: RawStr) -> bool { text.ends_with(&suffix) }

    /// Ignores the case of ASCII letters only.
    fn str_starts_with_caseless(text: RawStr, prefix: RawStr) -> bool {
        text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(&prefix))
    }

    fn str_ascii_lowercase(text: RawStr) -> RawText {
        let mut copy = Bytes::from(text.0);
        copy.make_ascii_lowercase();
        RawText(copy)
    }

    fn str_ascii_uppercase(text: RawStr) -> RawText {
        let mut copy = Bytes::from(text.0);
        copy.make_ascii_uppercase();
        RawText(copy)
    }

    /// Where the leading white space ends.
    fn str_trimmed_start(text: RawStr) -> u64 {
        let mut start = 0;
        while let Some(length) = measure_space(|length| text.get(start..start + length)) {
            start += length;
        }
        start as u64
    }

    /// Where the trailing white space starts.
    fn str_trimmed_end(text: RawStr) -> u64 {
        let mut end = text.len();
        while let Some(length) = measure_space(|length| text.get(end.checked_sub(length)?..end)) {
            end -= length;
        }
        end as u64
    }

    /// The length of the longest prefix that is UTF-8.
    fn utf8_valid_len(bytes: &[u8]) -> u64 {
        if bytes.is_ascii() {
            return bytes.len() as u64;
        }
        str::from_utf8(bytes).map_or_else(|error| error.valid_up_to(), str::len) as u64
    }
}

/// The length of the white-space character at one end of a string. `get_end` returns that many bytes from that end.
fn measure_space<'a>(get_end: impl Fn(usize) -> Option<&'a [u8]>) -> Option<usize> {
    match get_end(1)? {
        &[byte @ ..0x80] => is_space(byte.into()).then_some(1),
        _ => (2..=3).find(|&length| {
            get_end(length).and_then(|bytes| str::from_utf8(bytes).ok()?.parse().ok()).is_some_and(is_space)
        }),
    }
}

/// Roc counts the two direction marks as white space too.
fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200E}' | '\u{200F}')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn to_raw(text: &str) -> RawStr<'_> {
        RawStr(text.as_bytes())
    }

    #[test]
    fn searching() {
        assert_eq!(str_find(to_raw("a,b,,"), to_raw(","), 2), (true, 3));
        assert_eq!(str_find(to_raw("éaéa"), to_raw("éa"), 1), (true, 3));
        assert_eq!(str_find(to_raw("ab"), to_raw(""), 2), (true, 2));
        assert!(!str_find(to_raw("ab"), to_raw("a"), 3).0);
        assert_eq!(str_find_last(to_raw("aaa"), to_raw("aa")), (true, 1));
    }

    #[test]
    fn case_leaves_other_letters_alone() {
        assert_eq!(str_ascii_uppercase(to_raw("café")).as_bytes(), "CAFé".as_bytes());
        assert!(str_starts_with_caseless(to_raw("CAFé!"), to_raw("café")));
        assert!(
            !str_starts_with_caseless(to_raw("CAFÉ"), to_raw("café"))
                && !str_starts_with_caseless(to_raw("é"), to_raw("e"))
        );
    }

    #[test]
    fn trimming_and_validity() {
        let text = to_raw("\u{A0}\n x \u{200E}");
        assert_eq!((str_trimmed_start(text), str_trimmed_end(text)), (4, 5));
        assert_eq!(utf8_valid_len(b"ab\xED\xA0\xBD"), 2);
    }
}
