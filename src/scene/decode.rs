//! TOML values into any type that serde can read, with errors that name the key and say what
//! would do. A field added to a definition is thereby a key of the scene.

use super::key::{Key, Step};
use crate::error::{Error, suggestion};
use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Visitor};
use std::fmt;
use toml::Value;

pub(super) fn decode<T: DeserializeOwned>(value: &Value) -> Result<T, Fault> {
    decode_except(value, &[])
}

/// As [`decode`], for a table that may also have the keys `others`, which the caller reads.
pub(super) fn decode_except<T: DeserializeOwned>(
    value: &Value,
    others: &[&str],
) -> Result<T, Fault> {
    T::deserialize(Decoder { value, others })
}

/// The value of `name` in `table`, if it is there.
pub(super) fn decode_key<T: DeserializeOwned>(
    table: &Value,
    name: &str,
) -> Result<Option<T>, Fault> {
    table.get(name).map(decode).transpose().map_err(|fault| fault.within(name))
}

/// An error that gathers its key on the way up.
#[derive(Debug)]
pub(super) struct Fault {
    key: Key,
    /// Continues the sentence that the key begins.
    message: String,
}

impl Fault {
    pub fn new(message: impl Into<String>) -> Self {
        Self { key: Key::default(), message: message.into() }
    }

    pub fn at(key: Key, message: &str) -> Self {
        Self { key, message: message.into() }
    }

    /// `rule` completes "it must be".
    pub fn mismatch(value: &Value, rule: &str) -> Self {
        let found = match value {
            Value::String(text) => {
                format!("the text {:?}", text.chars().take(40).collect::<String>())
            }
            Value::Float(number) => format!("{number:?}"),
            Value::Array(list) => format!("a list of {}", list.len()),
            Value::Table(_) => "a table".into(),
            other => other.to_string(),
        };
        Self::new(format!("is {found}; it must be {rule}"))
    }

    pub fn within(mut self, name: &str) -> Self {
        self.key.0.insert(0, Step::Name(name.into()));
        self
    }

    /// Puts the names of includes between its section and its object.
    pub fn in_scope(mut self, scope: &[Step]) -> Self {
        self.key.0.splice(1..1, scope.iter().cloned());
        self
    }

    pub fn in_item(mut self, index: usize) -> Self {
        self.key.0.insert(0, Step::Index(index));
        self
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::invalid(fault.key.to_string(), fault.message)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}", self.key, self.message)
    }
}

impl std::error::Error for Fault {}

impl de::Error for Fault {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::new(format!("cannot be used: {message}"))
    }

    fn missing_field(field: &'static str) -> Self {
        Self::new("is missing").within(field)
    }
}

struct Decoder<'a> {
    value: &'a Value,
    others: &'a [&'a str],
}

impl<'a> Decoder<'a> {
    fn of(value: &'a Value) -> Self {
        Self { value, others: &[] }
    }

    fn expect(self, holds: bool, rule: &str) -> Result<Self, Fault> {
        if holds { Ok(self) } else { Err(Fault::mismatch(self.value, rule)) }
    }

    fn whole(&self, max: u64) -> Result<u64, Fault> {
        let whole = match *self.value {
            Value::Integer(number) => u64::try_from(number).ok(),
            Value::Float(number) if number >= 0.0 && number.fract() == 0.0 => Some(number as u64),
            _ => None,
        };
        (whole.filter(|&whole| whole <= max))
            .ok_or_else(|| Fault::mismatch(self.value, &format!("a whole number from 0 to {max}")))
    }
}

/// Methods that take the value as it is, if it is of the right kind.
macro_rules! of_kind {
    ($($method:ident: $kind:pat => $rule:literal,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            let holds = matches!(self.value, $kind);
            self.expect(holds, $rule)?.deserialize_any(visitor)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Decoder<'_> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.value {
            Value::String(text) => visitor.visit_str(text),
            Value::Integer(number) => visitor.visit_i64(*number),
            Value::Float(number) => visitor.visit_f64(*number),
            Value::Boolean(truth) => visitor.visit_bool(*truth),
            Value::Datetime(_) => Err(Fault::mismatch(self.value, "something other than a date")),
            Value::Array(list) => visitor.visit_seq(Items(list.iter().enumerate())),
            Value::Table(table) => {
                let rest = table.iter().filter(|(name, _)| !self.others.contains(&name.as_str()));
                visitor.visit_map(Entries { rest, current: None })
            }
        }
    }

    of_kind! {
        deserialize_bool: Value::Boolean(_) => "true or false",
        deserialize_f64: Value::Float(_) | Value::Integer(_) => "a number",
        deserialize_string: Value::String(_) => "text in quotes",
        deserialize_seq: Value::Array(_) => "a list",
        deserialize_map: Value::Table(_) => "a table",
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_u64(self.whole(u32::MAX.into())?)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_u64(self.whole(i64::MAX.unsigned_abs())?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_some(self)
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let holds = self.value.as_array().is_some_and(|list| list.len() == length);
        self.expect(holds, &format!("a list of {length}"))?.deserialize_any(visitor)
    }

    /// Unknown keys come first: a key that seems to be missing is most often misspelt.
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let known = [self.others, fields].concat();
        let Some(table) = self.value.as_table() else {
            return Err(Fault::mismatch(self.value, &format!("a table of {}", known.join(", "))));
        };
        match table.keys().find(|name| !known.contains(&name.as_str())) {
            Some(name) => Err(unknown_key(name, &known)),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match self.value.as_str().filter(|word| variants.contains(word)) {
            Some(word) => visitor.visit_enum(StrDeserializer::new(word)),
            None => Err(Fault::mismatch(self.value, &format!("\"{}\"", variants.join("\" or \"")))),
        }
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 f32 char str bytes byte_buf unit unit_struct newtype_struct
        tuple_struct identifier ignored_any
    }
}

fn unknown_key(name: &str, known: &[&str]) -> Fault {
    let mut hint = suggestion(name, known.iter().copied());
    if hint.is_empty() {
        hint = format!("; the keys here are {}", known.join(", "));
    }
    Fault::new(format!("is not a known key{hint}")).within(name)
}

struct Items<I>(I);

impl<'a, 'de, I: Iterator<Item = (usize, &'a Value)>> de::SeqAccess<'de> for Items<I> {
    type Error = Fault;

    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, Fault> {
        let Some((index, value)) = self.0.next() else { return Ok(None) };
        seed.deserialize(Decoder::of(value)).map(Some).map_err(|fault| fault.in_item(index))
    }
}

struct Entries<'a, I> {
    rest: I,
    current: Option<(&'a String, &'a Value)>,
}

impl<'a, 'de, I: Iterator<Item = (&'a String, &'a Value)>> de::MapAccess<'de> for Entries<'a, I> {
    type Error = Fault;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Fault> {
        self.current = self.rest.next();
        self.current.map(|(name, _)| seed.deserialize(StrDeserializer::new(name))).transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Fault> {
        let (name, value) = self.current.ok_or_else(|| Fault::new("has a value without a key"))?;
        seed.deserialize(Decoder::of(value)).map_err(|fault| fault.within(name))
    }
}
