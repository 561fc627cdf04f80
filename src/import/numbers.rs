//! Numbers with a decimal point or a decimal comma, and perhaps with their thousands marked.

/// What one file uses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum DecimalMark {
    Point,
    Comma,
    /// All of its commas could mark thousands as well.
    Doubtful,
    /// All of its points could, and it has the semicolons that go with decimal commas.
    LikelyPoint,
    /// This is the decimal mark. The text has the other too, and nothing shows that to be for thousands.
    Mixed(char),
}

fn is_digits_and_marks(field: &str) -> bool {
    field.chars().all(|it| it.is_ascii_digit() || "+-.,eE".contains(it))
}

/// Whether `digits`, less any sign, is such as `12,345,678` with that `mark`.
fn is_grouped(digits: &str, mark: char) -> bool {
    let mut groups = digits.trim_start_matches(['-', '+']).split(mark);
    let first = groups.next().unwrap_or_default();
    (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && groups.all(|it| it.len() == 3 && it.bytes().all(|it| it.is_ascii_digit()))
}

impl DecimalMark {
    /// Of the `fields` of a `text`, which are gone through at most twice.
    pub fn of<F: Iterator<Item = impl AsRef<str>>>(
        text: &str,
        fields: impl Fn() -> F,
        separator: u8,
    ) -> Self {
        let mark = Self::first(fields(), separator);
        let [decimal, other] = match mark {
            Self::Comma => [',', '.'],
            // A spreadsheet puts such a number in quotes, and a logger would not.
            Self::Point if separator != b',' => ['.', ','],
            _ => return mark,
        };
        // As in `1.234,5` and `1.234.567`. A logger's address may have three points.
        let shows_thousands = |it: &str| {
            (it.contains(decimal) || it.matches(other).count() == 2)
                && is_digits_and_marks(it)
                && it
                    .split(decimal)
                    .next()
                    .is_some_and(|whole| whole.contains(other) && is_grouped(whole, other))
        };
        if !text.contains(other) || fields().any(|it| shows_thousands(it.as_ref())) {
            return mark;
        }
        Self::Mixed(decimal)
    }

    /// From the first of `fields` that can be read only one way, or else from their `separator`.
    fn first(fields: impl Iterator<Item = impl AsRef<str>>, separator: u8) -> Self {
        let mut has_commas = false;
        for field in fields {
            let field = field.as_ref();
            if !is_digits_and_marks(field) {
                continue;
            }
            let Some(at) = field.rfind(['.', ',']) else { continue };
            let mark = char::from(field.as_bytes()[at]);
            has_commas |= mark == ',';
            if field.matches(mark).count() == 1
                && (field[..at].contains(['.', ',']) || !is_grouped(field, mark))
            {
                return if mark == ',' { Self::Comma } else { Self::Point };
            }
        }
        match separator {
            b';' if has_commas => Self::Comma,
            b';' => Self::LikelyPoint,
            _ if has_commas => Self::Doubtful,
            _ => Self::Point,
        }
    }

    /// The error says what would do.
    pub fn parse(self, field: &str) -> Result<f64, &'static str> {
        if self == Self::Doubtful && field.contains(',') {
            return Err(
                "its comma may mark decimals or thousands, so save the file with decimal points",
            );
        }
        let has_commas = matches!(self, Self::Comma | Self::Mixed(','));
        let [decimal, thousands] = if has_commas { [',', '.'] } else { ['.', ','] };
        if self == Self::Mixed(decimal) && field.contains(thousands) {
            return Err(
                "others have a different decimal mark, so save the file with one mark, and none for thousands",
            );
        }
        let field = field
            .replace('−', "-")
            .replace(['\u{a0}', '\u{202f}', ' ', '\''], &thousands.to_string());
        let (whole, fraction) = field.split_once(decimal).unwrap_or((&field, ""));
        if whole.contains(thousands) && !is_grouped(whole, thousands) {
            return Err("it must be a number, with the same decimal mark as the others");
        }
        let point = if fraction.is_empty() { "" } else { "." };
        let number = format!("{}{point}{fraction}", whole.replace(thousands, "")).parse().ok();
        number.filter(|it: &f64| it.abs() < 1e100).ok_or("it must be a finite number")
    }
}

/// Whether it looks like one, with any marks.
pub(super) fn is_number(field: &str) -> bool {
    let digits = field.trim_start_matches(['-', '+', '−', '.']);
    digits.starts_with(|it: char| it.is_ascii_digit())
        && !digits.ends_with(',')
        && digits.chars().all(|it| it.is_ascii_digit() || "+-.,eE'\u{a0}\u{202f}".contains(it))
}

/// Such a cell begins as a comment does, and must not hide its row.
pub(super) fn starts_with_spreadsheet_error(text: &str) -> bool {
    ["#N/A", "#REF!", "#DIV/0!", "#VALUE!", "#NUM!", "#NAME?", "#NULL!"]
        .iter()
        .any(|it| text.starts_with(it))
}
