//! Fits files into a number of bytes: whole if they can be, else as outlines, else their first lines.

use itertools::Itertools;
use sextant_syntax::printable;

use crate::failure::Result;
use crate::guard::Readable;
use crate::markdown::fenced;

/// Less of a file than this tells nothing.
const MIN_HEAD_BYTES: usize = 1000;
/// More than the words that a heading and a fence gain when a piece is cut.
const CUT_BYTES: usize = 40;

/// One file's part of a message.
pub(super) struct Piece {
    pub(super) name: String,
    pub(super) form: String,
    pub(super) language: String,
    pub(super) body: String,
    /// The file, if its outline may stand in for it.
    pub(super) source: Option<Readable>,
}

impl Piece {
    pub(super) fn new(name: &str, form: &str, language: &str, body: String) -> Self {
        let (name, form, language) = (name.to_owned(), form.to_owned(), language.to_owned());
        Self { name, form, language, body, source: None }
    }

    pub(super) fn whole(&self) -> String {
        self.as_text(&self.form, &self.body)
    }

    fn as_text(&self, form: &str, body: &str) -> String {
        format!("### {} ({form})\n{}\n\n", printable(&self.name), fenced(&self.language, body))
    }

    /// As many of its first lines as fit `room`.
    fn head(&self, room: usize) -> Option<String> {
        let frame = self.whole().len() - self.body.len() + CUT_BYTES;
        let end = self.body.floor_char_boundary(room.checked_sub(frame)?);
        let (head, _) = self.body[..end].rsplit_once('\n')?;
        Some(self.as_text(&format!("{}, cut: the rest is left out", self.form), head))
    }
}

#[derive(Default)]
pub(super) struct Fitted {
    pub(super) text: String,
    /// How many pieces it holds, in any form.
    pub(super) count: usize,
    /// What became of each piece that is not there in full, and its name.
    pub(super) losses: Vec<(String, String)>,
}

/// Those that `message` names go first, and then the small ones, so that the most are whole.
pub(super) fn fit(
    pieces: &[Piece],
    mut room: usize,
    message: &str,
    outline: impl Fn(&Readable) -> Result<Option<String>>,
) -> Result<Fitted> {
    let mut texts = pieces.iter().map(|piece| Some(piece.whole())).collect_vec();
    let size = |text: &Option<String>| text.as_ref().map_or(0, String::len);
    let is_named =
        |at: usize| pieces[at].name.rsplit('/').next().is_some_and(|it| message.contains(it));
    let order = (0..pieces.len()).sorted_by_cached_key(|&at| (!is_named(at), size(&texts[at])));
    let for_the_rest = if texts.iter().map(size).sum::<usize>() > room { room / 4 } else { 0 };
    let mut rest = Vec::new();
    for at in order {
        match room.checked_sub(size(&texts[at])).filter(|&left| left >= for_the_rest) {
            Some(left) => room = left,
            None => rest.push(at),
        }
    }
    let mut losses = Vec::new();
    for (done, &at) in rest.iter().enumerate() {
        let piece = &pieces[at];
        if size(&texts[at]) <= room / (rest.len() - done) {
            room -= size(&texts[at]);
            continue;
        }
        let share = (room / (rest.len() - done)).max(MIN_HEAD_BYTES);
        let map = piece.source.as_ref().filter(|_| share <= room).map(&outline).transpose()?;
        let map = map.flatten().filter(|map| !map.is_empty());
        let map = map.map(|map| piece.as_text("outline", &map)).filter(|it| it.len() <= room);
        let (text, loss) = match map {
            Some(map) => (Some(map), "all but the outline of"),
            None => match piece.head(share).filter(|_| share <= room) {
                Some(head) => (Some(head), "the end of"),
                None => (None, "all of"),
            },
        };
        room = room.saturating_sub(size(&text));
        texts[at] = text;
        losses.push((loss.to_owned(), piece.name.clone()));
    }
    let count = texts.iter().flatten().count();
    Ok(Fitted { text: texts.into_iter().flatten().collect(), count, losses })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn the_text_fits_and_each_piece_is_whole_or_reported(
            lengths in prop::collection::vec(0..900usize, 0..12),
            room in 0..20_000usize,
        ) {
            let piece = |(n, lines)| Piece::new(&format!("f{n}"), "whole", "text", "é ```\n".repeat(lines));
            let pieces = lengths.into_iter().enumerate().map(piece).collect_vec();
            let fitted = fit(&pieces, room, "", |_| Ok(None)).unwrap();
            prop_assert!(fitted.text.len() <= room);
            for piece in &pieces {
                let is_reported = fitted.losses.iter().any(|(_, name)| *name == piece.name);
                prop_assert_ne!(fitted.text.contains(&piece.whole()), is_reported);
            }
            let total: usize = pieces.iter().map(|it| it.whole().len()).sum();
            prop_assert_eq!(fitted.losses.is_empty(), total <= room);
        }
    }
}
