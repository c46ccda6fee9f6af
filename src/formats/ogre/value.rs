//! Reads an attribute's words as OGRE does, and says so where OGRE would misread them in silence.

use glam::{Vec3, Vec4};

use super::script::Attribute;
use crate::formats::diagnostic::{Diagnostic, Place};
use crate::formats::spelling;

/// A line that has at least one value.
pub(super) struct Value<'a> {
    line: &'a Attribute,
    notes: &'a mut Vec<Diagnostic>,
}

/// A name, and where a script gives it.
pub(super) struct Reference {
    pub(super) name: String,
    pub(super) place: Place,
}

impl<'a> Value<'a> {
    pub(super) fn new(line: &'a Attribute, notes: &'a mut Vec<Diagnostic>) -> Self {
        Self { line, notes }
    }

    /// `cause` follows the line's own words.
    pub(super) fn warn(&mut self, cause: &str, remedy: impl Into<String>) {
        let Attribute { name, values, place } = self.line;
        self.notes.push(place.warning(format!("`{name} {}` {cause}", values.join(" ")), remedy));
    }

    pub(super) fn unsupported(&mut self, instead: &str) {
        self.warn(&format!("is not supported; {instead}"), super::NO_EQUIVALENT);
    }

    fn misread(&mut self, result: &[impl ToString], wanted: &str) {
        let result: Vec<_> = result.iter().map(ToString::to_string).collect();
        let glued_comment =
            self.words().iter().any(|word| word.contains("//") || word.contains("/*"));
        let remedy = if glued_comment {
            "put a space before the comment".to_owned()
        } else {
            format!("write {wanted}")
        };
        self.warn(&format!("is read as {}, as OGRE reads it", result.join(" ")), remedy);
    }

    pub(super) fn words(&self) -> &'a [String] {
        &self.line.values
    }

    pub(super) fn is(&self, word: &str) -> bool {
        self.words()[0].eq_ignore_ascii_case(word)
    }

    /// All the words as one name.
    pub(super) fn reference(self) -> Reference {
        self.reference_to(self.words().join(" "))
    }

    pub(super) fn reference_to(&self, name: String) -> Reference {
        Reference { name, place: self.line.place.clone() }
    }

    pub(super) fn number(mut self) -> f32 {
        let number = leading_number(&self.words()[0]);
        if !matches!(self.words(), [word] if is_number(word)) {
            self.misread(&[number], "one number, with a full stop before any decimals");
        }
        number
    }

    /// Integers follow C, so a leading 0 means octal.
    pub(super) fn count(mut self) -> u32 {
        let word = self.words()[0].trim_start_matches('+').to_lowercase();
        let (digits, radix) = match word.strip_prefix("0x") {
            Some(digits) => (digits, 16),
            None => (word.as_str(), if word.starts_with('0') { 8 } else { 10 }),
        };
        let digits = digits.chars().map_while(|digit| digit.to_digit(radix));
        let count =
            digits.fold(0_u32, |count, digit| count.saturating_mul(radix).saturating_add(digit));
        if radix != 16 && !matches!(self.words(), [word] if word.parse() == Ok(f64::from(count))) {
            self.misread(&[count], "one whole number, with no leading 0 or separator");
        }
        count
    }

    /// All zero unless there are exactly `N`.
    pub(super) fn numbers<const N: usize>(mut self) -> [f32; N] {
        let words = self.words();
        let numbers = <&[String; N]>::try_from(words)
            .map_or([0.0; N], |words| words.each_ref().map(|word| leading_number(word)));
        if words.len() != N || !words.iter().all(|word| is_number(word)) {
            self.misread(
                &numbers,
                &format!("{N} numbers with spaces between, and a full stop before any decimals"),
            );
        }
        numbers
    }

    pub(super) fn vector(self) -> Vec3 {
        self.numbers().into()
    }

    /// Never negative.
    pub(super) fn colour(mut self) -> Vec4 {
        let colour = match self.words().len() {
            3 => self.vector().extend(1.0),
            4 => self.numbers().into(),
            _ => {
                self.misread(&["black"], "red, green, blue and perhaps alpha, with spaces between");
                Vec4::W
            }
        };
        colour.max(Vec4::ZERO)
    }

    pub(super) fn flag(mut self) -> bool {
        const TRUE: [&str; 4] = ["true", "yes", "on", "1"];
        const FALSE: [&str; 4] = ["false", "no", "off", "0"];
        let word = self.words()[0].to_lowercase();
        let flag = TRUE.iter().any(|start| word.starts_with(start));
        if !TRUE.contains(&word.as_str()) && !FALSE.contains(&word.as_str()) {
            self.misread(&[flag], "`true` or `false`");
        }
        flag
    }

    /// What the word at `index` stands for.
    pub(super) fn choice_at<T: Copy>(&mut self, index: usize, choices: &[(&str, T)]) -> Option<T> {
        let word = self.words().get(index).map_or("", String::as_str);
        let chosen = choose(word, choices);
        chosen.map_err(|remedy| self.warn("is not understood, so it is skipped", remedy)).ok()
    }

    pub(super) fn choice<T: Copy>(mut self, choices: &[(&str, T)]) -> Option<T> {
        self.choice_at(0, choices)
    }
}

/// What `word` stands for in any letter case, or else a remedy.
pub(super) fn choose<T: Copy>(word: &str, choices: &[(&str, T)]) -> Result<T, String> {
    let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
    found.map(|&(_, choice)| choice).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
        spelling::suggest(word, &names)
    })
}

fn is_number(word: &str) -> bool {
    word.parse().is_ok_and(f32::is_finite)
}

/// The longest start of `word` that is a number, or 0.
fn leading_number(word: &str) -> f32 {
    let mut starts = (1..=word.len().min(64)).rev().filter_map(|length| word.get(..length));
    starts
        .find_map(|start| start.parse().ok())
        .filter(|number: &f32| number.is_finite())
        .unwrap_or(0.0)
}
