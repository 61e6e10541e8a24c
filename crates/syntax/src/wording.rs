//! Small pieces of wording that every kind of answer needs.

/// A number with its noun: `1 file`, `2 files`, `3 matches`.
pub fn counted(count: usize, noun: &str) -> String {
    let ending = if noun.ends_with("ch") { "es" } else { "s" };
    format!("{count} {noun}{}", if count == 1 { "" } else { ending })
}

/// The words or lines of a signature on one line: `f(`, `a,` and `)` give `f(a)`.
pub fn join_signature(pieces: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut pieces = pieces.into_iter();
    let mut line = pieces.next().map(|first| first.as_ref().to_owned()).unwrap_or_default();
    for piece in pieces {
        let piece = piece.as_ref().trim();
        if piece.starts_with(')') {
            line.truncate(line.trim_end_matches(',').len());
        } else if !line.ends_with('(') {
            line.push(' ');
        }
        line.push_str(piece);
    }
    line
}

/// `StarRating` for `star-rating`.
pub fn pascal_case(name: &str) -> String {
    let capitalised = |word| {
        let mut letters = str::chars(word);
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters)
    };
    name.split('-').flat_map(capitalised).collect()
}
