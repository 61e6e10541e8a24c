//! UTF-16, as Windows tools save it: after a byte-order mark.

/// The order of the two bytes of each unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Utf16 {
    /// The low byte first.
    Little,
    /// The high byte first.
    Big,
}

impl Utf16 {
    /// The order that a file's mark declares, if it has one.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        match bytes {
            // UTF-32's mark starts as UTF-16's does.
            [0xff, 0xfe, 0, 0, ..] => None,
            [0xff, 0xfe, ..] => Some(Self::Little),
            [0xfe, 0xff, ..] => Some(Self::Big),
            _ => None,
        }
    }

    /// The text after the mark, with U+FFFD for each stray surrogate or byte.
    pub fn decode(self, bytes: &[u8]) -> String {
        let (pairs, odd) = bytes.get(2..).unwrap_or_default().as_chunks();
        let units = pairs.iter().map(|&pair| match self {
            Self::Little => u16::from_le_bytes(pair),
            Self::Big => u16::from_be_bytes(pair),
        });
        let stray = odd.iter().map(|_| None);
        let characters = char::decode_utf16(units).map(Result::ok).chain(stray);
        characters.map(|it| it.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    }

    /// The mark, and then `text`.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let pair = |unit: u16| match self {
            Self::Little => unit.to_le_bytes(),
            Self::Big => unit.to_be_bytes(),
        };
        [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(pair).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_survives_either_order() {
        for order in [Utf16::Little, Utf16::Big] {
            let bytes = order.encode("é\r\n上😀");
            assert_eq!(Utf16::of(&bytes), Some(order));
            assert_eq!(order.decode(&bytes), "é\r\n上😀");
            assert_eq!(order.decode(&bytes[..bytes.len() - 1]), "é\r\n上\u{fffd}\u{fffd}");
        }
    }
}
