//! Splits a script into words, braces and line ends.

#[derive(Clone, Copy, Debug)]
pub(super) enum Token<'a> {
    Word(Word<'a>),
    Open,
    Close,
    LineEnd,
    /// A `/*` that hides the rest of the text.
    EndlessComment,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Word<'a> {
    pub(super) text: &'a str,
    pub(super) quoted: bool,
    /// In bytes from the start of the script.
    pub(super) offset: usize,
}

/// Each token with its offset. As in OGRE, a comment cannot begin inside a word.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = (usize, Token<'_>)> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        loop {
            let start = offset;
            let (length, token) = next(&text[start..], start)?;
            offset += length;
            if let Some(token) = token {
                return Some((start, token));
            }
        }
    })
}

/// The length of what `rest` starts with, and its token unless it is space or a comment.
fn next(rest: &str, offset: usize) -> Option<(usize, Option<Token<'_>>)> {
    let word = |text, quoted| Some(Token::Word(Word { text, quoted, offset }));
    Some(match rest.chars().next()? {
        '\n' | '\r' => (1, Some(Token::LineEnd)),
        '{' => (1, Some(Token::Open)),
        '}' => (1, Some(Token::Close)),
        '/' if rest.starts_with("//") => (until(rest, is_line_end).len(), None),
        '/' if rest.starts_with("/*") => match rest[2..].find("*/") {
            Some(length) => (length + 4, None),
            None => (rest.len(), Some(Token::EndlessComment)),
        },
        '"' => {
            let text = until(&rest[1..], |c| c == '"' || is_line_end(c));
            let closed = rest[1 + text.len()..].starts_with('"');
            (1 + text.len() + usize::from(closed), word(text, true))
        }
        space if is_space(space) => (space.len_utf8(), None),
        _ => {
            let text = until(rest, |c| is_space(c) || c == '{' || c == '}');
            (text.len(), word(text, false))
        }
    })
}

fn until(text: &str, ends: impl Fn(char) -> bool) -> &str {
    text.find(ends).map_or(text, |end| &text[..end])
}

fn is_line_end(c: char) -> bool {
    c == '\n' || c == '\r'
}

/// Joining files leaves byte order marks and end-of-file characters in the middle.
fn is_space(c: char) -> bool {
    c.is_whitespace() || c.is_control() || c == '\u{feff}'
}
