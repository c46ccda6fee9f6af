//! The one flat dictionary of an effect's property list.

use std::path::Path;

use plist::{Dictionary, Value};

use super::binary;
use crate::effect::Range;
use crate::effect::limits::MAX_MAGNITUDE;
use crate::formats::diagnostic::{Diagnostic, Lines, Place};
use crate::formats::files;

pub(super) struct Keys {
    values: Dictionary,
    file: Place,
    /// Empty for a binary file, which has no lines to point at.
    xml: String,
    pub(super) notes: Vec<Diagnostic>,
}

impl Keys {
    pub(super) fn parse(path: &Path, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let file = Place::whole(path);
        let (xml, parsed) = if bytes.starts_with(b"bplist") {
            (String::new(), binary::parse(bytes))
        } else {
            let xml = numbers_as_text(&files::text(bytes));
            let parsed = Value::from_reader_xml(xml.as_bytes());
            (xml, parsed)
        };
        let values = parsed.map_err(|error| malformed(&error, path, &xml))?.into_dictionary();
        match values.filter(|values| values.contains_key("maxParticles")) {
            Some(values) => Ok(Self { values, file, xml, notes: Vec::new() }),
            None => Err(file.error(
                "this property list has no `maxParticles`, so it is not a particle effect",
                "choose the effect's file; sprite atlases also end in `.plist`",
            )),
        }
    }

    pub(super) fn place(&self, key: &str) -> Place {
        match self.xml.rfind(&format!("<key>{key}</key>")) {
            Some(offset) => Lines::new(&self.file.file, &self.xml).place(offset),
            None => self.file.clone(),
        }
    }

    /// `cause` follows the key's name.
    pub(super) fn fail(&mut self, key: &str, cause: &str, remedy: &str) {
        let error = self.place(key).error(format!("`{key}` {cause}"), remedy);
        // A value that is not a number reads as 0, which may be a fault in turn.
        if !self.notes.iter().any(|note| note.cause.starts_with(&format!("`{key}`"))) {
            self.notes.push(error);
        }
    }

    pub(super) fn warn(&mut self, key: &str, cause: &str, remedy: &str) {
        self.notes.push(self.place(key).warning(format!("`{key}` {cause}"), remedy));
    }

    pub(super) fn get(&self, key: &str) -> Option<&Value> {
        self.values.get(key)
    }

    pub(super) fn text(&self, key: &str) -> &str {
        self.get(key).and_then(Value::as_string).unwrap_or_default().trim()
    }

    /// 0 if it is missing or empty.
    pub(super) fn number(&mut self, key: &str) -> f64 {
        let text = match self.get(key) {
            None => return 0.0,
            Some(Value::Boolean(flag)) => return f64::from(*flag),
            Some(Value::Real(number)) => number.to_string(),
            Some(Value::Integer(number)) => number.to_string(),
            Some(Value::String(text)) => text.trim().to_owned(),
            Some(_) => "another kind of value".to_owned(),
        };
        match text.parse::<f64>() {
            Ok(number) if number.abs() <= f64::from(MAX_MAGNITUDE) => return number,
            _ if text.is_empty() => {}
            _ => self.fail(
                key,
                &format!("holds `{text:.40}`"),
                &format!(
                    "write a number within ±{MAX_MAGNITUDE}, with a full stop before any decimals"
                ),
            ),
        }
        0.0
    }

    pub(super) fn flag(&mut self, key: &str) -> bool {
        match self.text(key).to_lowercase().as_str() {
            "true" | "yes" => true,
            "false" | "no" => false,
            _ => self.number(key) != 0.0,
        }
    }

    /// The values that a mean and its variance allow.
    pub(super) fn spread(&mut self, mean: &str, variance: &str) -> Range {
        let (mean, variance) = (self.number(mean), self.number(variance).abs());
        Range::new((mean - variance) as f32, (mean + variance) as f32)
    }

    /// For a key whose variance is named after it.
    pub(super) fn range(&mut self, key: &str) -> Range {
        self.spread(key, &format!("{key}Variance"))
    }

    /// A range at death, where -1 means no change from birth.
    pub(super) fn end_range(&mut self, key: &str) -> Option<Range> {
        (self.number(key) != -1.0).then(|| self.range(key))
    }
}

/// Editors leave placeholders in the numbers that an effect does not use, and decimals in integers.
/// The parser would refuse the whole file for either.
fn numbers_as_text(xml: &str) -> String {
    let opened = xml.replace("<real", "<string").replace("<integer", "<string");
    opened.replace("</real", "</string").replace("</integer", "</string")
}

fn malformed(error: &plist::Error, path: &Path, xml: &str) -> Diagnostic {
    // The parser gives its position only in its message.
    let message = error.as_io().map_or(error.to_string(), ToString::to_string);
    let (why, rest) = message.split_once(" (offset ").unwrap_or((&message, ""));
    let place = match rest.trim_end_matches(')').parse() {
        Ok(offset) if !xml.is_empty() => Lines::new(path, xml).place(offset),
        _ => Place::whole(path),
    };
    place.error(
        format!("this is not a well-formed property list ({why})"),
        "mend its XML, or export it again",
    )
}
