//! The memory that loading a scene takes, told before it is taken. The figures are measured, in
//! bytes, and rounded up.

use crate::import::urdf::Robot;
use toml::Value;
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

/// To parse `text`, which need not be valid.
pub(super) fn of_text(text: &str) -> usize {
    const BYTE: usize = 8;
    const TOKEN: usize = 75;
    const VALUE: usize = 150;
    const LIST: usize = 450;
    const INLINE_TABLE: usize = 700;
    const TABLE: usize = 1300;
    let (mut bytes, mut depth, mut is_in_value) = (BYTE * text.len(), 0usize, false);
    // A dot makes a table if it turns out to be in a key, and not in a number.
    let mut dots = 0;
    for token in Source::new(text).lex() {
        bytes += TOKEN;
        match token.kind() {
            TokenKind::Dot | TokenKind::LeftSquareBracket if !is_in_value => bytes += TABLE,
            TokenKind::Dot => dots += 1,
            TokenKind::Equals => {
                (bytes, dots, is_in_value) = (bytes + VALUE + TABLE * dots, 0, true)
            }
            TokenKind::Comma => (bytes, dots) = (bytes + VALUE, 0),
            TokenKind::LeftSquareBracket => (bytes, depth) = (bytes + LIST, depth + 1),
            TokenKind::LeftCurlyBracket => (bytes, depth) = (bytes + INLINE_TABLE, depth + 1),
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                depth = depth.saturating_sub(1);
            }
            TokenKind::Newline if depth == 0 => (dots, is_in_value) = (0, false),
            _ => {}
        }
    }
    bytes
}

/// To write `robot` as a scene's tables. Each link lists the others, to pass through them.
pub(super) fn of_machine(robot: &Robot) -> usize {
    const SHAPE: usize = 2000;
    const PAIR: usize = 50;
    let shapes: usize = robot.links.iter().map(|link| link.shapes.len()).sum();
    SHAPE * shapes + PAIR * robot.links.len().pow(2)
}

/// To define the objects under `root` and put them into a world, but for their particles and files.
pub(super) fn of_objects(root: &Value) -> usize {
    /// With its signals, and just after the lists of both have doubled.
    const OBJECT: usize = 12_000;
    const SHAPE: usize = 800;
    fn members(table: &Value) -> impl Iterator<Item = &Value> {
        table.as_table().into_iter().flat_map(toml::Table::values)
    }
    let shapes =
        |object: &Value| object.get("shapes").and_then(Value::as_array).map_or(0, Vec::len);
    members(root).flat_map(members).map(|object| OBJECT + SHAPE * shapes(object)).sum()
}
