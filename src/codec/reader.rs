//! Serde over `rmp`'s readers, asking of each value only the form that its type is written in.
//!
//! `rmp_serde`'s own deserializer accepts every form for every type. Compiled for the several hundred
//! types of a state, that is a sixth of the library.

use rmp::Marker;
use rmp::decode as read;
use serde::de::value::Error;
use serde::de::{self, DeserializeSeed, Error as _, Visitor};

/// Far deeper than any state.
const MAX_DEPTH: u32 = 100;

pub(super) struct Reader<'de> {
    rest: &'de [u8],
    depth: u32,
}

#[cold]
fn expected(what: &str) -> Error {
    Error::custom(format_args!("{what} is missing"))
}

impl<'de> Reader<'de> {
    pub fn new(bytes: &'de [u8]) -> Self {
        Self { rest: bytes, depth: 0 }
    }

    fn peek(&self) -> Result<Marker, Error> {
        self.rest.first().map(|&byte| Marker::from_u8(byte)).ok_or_else(|| expected("a value"))
    }

    fn is_text(&self) -> bool {
        matches!(self.peek(), Ok(Marker::FixStr(_) | Marker::Str8 | Marker::Str16 | Marker::Str32))
    }

    #[inline(never)]
    fn text(&mut self) -> Result<&'de str, Error> {
        let length = read::read_str_len(&mut self.rest).map_err(|_| expected("a text"))?;
        let bytes = self.rest.split_off(..length as usize);
        bytes.and_then(|bytes| str::from_utf8(bytes).ok()).ok_or_else(|| expected("a text"))
    }

    /// Goes into a map or a list. Each item takes a byte, so a false count reserves little.
    #[inline(never)]
    fn open(&mut self, is_map: bool) -> Result<Items<'_, 'de>, Error> {
        let read = if is_map { read::read_map_len } else { read::read_array_len };
        let count = read(&mut self.rest).ok().map(|count| count as usize);
        self.depth += 1;
        match count.filter(|&count| count <= self.rest.len() && self.depth < MAX_DEPTH) {
            Some(left) => Ok(Items { reader: self, left }),
            None => Err(expected(if is_map { "a map" } else { "a list" })),
        }
    }
}

struct Items<'a, 'de> {
    reader: &'a mut Reader<'de>,
    left: usize,
}

impl Items<'_, '_> {
    fn close<T>(self, value: T) -> Result<T, Error> {
        self.reader.depth -= 1;
        if self.left == 0 { Ok(value) } else { Err(expected("the end of a list")) }
    }
}

impl<'de> de::SeqAccess<'de> for Items<'_, 'de> {
    type Error = Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, Error> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        seed.deserialize(&mut *self.reader).map(Some)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.left)
    }
}

impl<'de> de::MapAccess<'de> for Items<'_, 'de> {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Error> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Error> {
        seed.deserialize(&mut *self.reader)
    }
}

/// A variant is its name, or a map from its name to what it holds.
struct Variant<'a, 'de> {
    reader: &'a mut Reader<'de>,
    is_bare: bool,
}

impl<'a, 'de> Variant<'a, 'de> {
    fn content(self) -> Result<&'a mut Reader<'de>, Error> {
        if self.is_bare { Err(expected("a variant's content")) } else { Ok(self.reader) }
    }
}

impl<'de> de::EnumAccess<'de> for Variant<'_, 'de> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<V: DeserializeSeed<'de>>(self, seed: V) -> Result<(V::Value, Self), Error> {
        Ok((seed.deserialize(&mut *self.reader)?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_, 'de> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        if self.is_bare { Ok(()) } else { Err(expected("a variant's name alone")) }
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value, Error> {
        seed.deserialize(self.content()?)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Error> {
        de::Deserializer::deserialize_seq(self.content()?, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        de::Deserializer::deserialize_map(self.content()?, visitor)
    }
}

macro_rules! scalars {
    ($($method:ident: $read:ident => $visit:ident,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            visitor.$visit(read::$read(&mut self.rest).map_err(|_| expected("a number"))?)
        }
    )*};
}

macro_rules! written_as {
    ($($method:ident($($argument:ty),*) => $form:ident,)*) => {$(
        fn $method<V: Visitor<'de>>(self, $(_: $argument,)* visitor: V) -> Result<V::Value, Error> {
            self.$form(visitor)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for &mut Reader<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        use Marker::*;
        match self.peek()? {
            Null => self.deserialize_unit(visitor),
            True | False => self.deserialize_bool(visitor),
            FixPos(_) | U8 | U16 | U32 | U64 => self.deserialize_u64(visitor),
            FixNeg(_) | I8 | I16 | I32 | I64 => self.deserialize_i64(visitor),
            F32 => self.deserialize_f32(visitor),
            F64 => self.deserialize_f64(visitor),
            FixArray(_) | Array16 | Array32 => self.deserialize_seq(visitor),
            FixMap(_) | Map16 | Map32 => self.deserialize_map(visitor),
            Bin8 | Bin16 | Bin32 => self.deserialize_bytes(visitor),
            _ => self.deserialize_str(visitor),
        }
    }

    scalars! {
        deserialize_bool: read_bool => visit_bool,
        deserialize_u64: read_int => visit_u64,
        deserialize_i64: read_int => visit_i64,
        deserialize_f32: read_f32 => visit_f32,
        deserialize_f64: read_f64 => visit_f64,
    }

    written_as! {
        deserialize_u8() => deserialize_u64,
        deserialize_u16() => deserialize_u64,
        deserialize_u32() => deserialize_u64,
        deserialize_i8() => deserialize_i64,
        deserialize_i16() => deserialize_i64,
        deserialize_i32() => deserialize_i64,
        deserialize_string() => deserialize_str,
        deserialize_byte_buf() => deserialize_bytes,
        deserialize_identifier() => deserialize_str,
        deserialize_tuple(usize) => deserialize_seq,
        deserialize_tuple_struct(&'static str, usize) => deserialize_seq,
        deserialize_struct(&'static str, &'static [&'static str]) => deserialize_map,
    }

    serde::forward_to_deserialize_any! { char ignored_any }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let length = read::read_bin_len(&mut self.rest).ok();
        let bytes = length.and_then(|length| self.rest.split_off(..length as usize));
        visitor.visit_borrowed_bytes(bytes.ok_or_else(|| expected("a run of bytes"))?)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_borrowed_str(self.text()?)
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        read::read_nil(&mut self.rest).map_err(|_| expected("a nil"))?;
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.open(false)?.close(visitor.visit_unit()?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.peek()? != Marker::Null {
            return visitor.visit_some(self);
        }
        self.rest = &self.rest[1..];
        visitor.visit_none()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let mut items = self.open(false)?;
        let value = visitor.visit_seq(&mut items)?;
        items.close(value)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let mut items = self.open(true)?;
        let value = visitor.visit_map(&mut items)?;
        items.close(value)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        if self.is_text() {
            return visitor.visit_enum(Variant { reader: self, is_bare: true });
        }
        let mut entry = self.open(true)?;
        entry.left = entry.left.checked_sub(1).ok_or_else(|| expected("a variant"))?;
        let value = visitor.visit_enum(Variant { reader: entry.reader, is_bare: false })?;
        entry.close(value)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde::{Deserialize, Serialize};
    use std::collections::BTreeMap;
    use std::marker::PhantomData;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    enum Form {
        Bare,
        One(Option<f32>),
        Two(i32, String),
        Named { far: u64, table: BTreeMap<u16, [f64; 2]>, mark: PhantomData<u8> },
    }

    #[test]
    fn it_reads_what_rmp_serde_writes_and_refuses_every_cut_of_it() {
        let table = [(300, [-0.0, 1e300])].into();
        let forms = vec![
            Form::Bare,
            Form::One(None),
            Form::One(Some(0.1)),
            Form::Two(-70_000, "größe".into()),
            Form::Named { far: u64::MAX, table, mark: PhantomData },
        ];
        let bytes = rmp_serde::to_vec_named(&forms).unwrap();
        let read = |bytes| Vec::<Form>::deserialize(&mut Reader::new(bytes));
        assert_eq!(read(&bytes).unwrap(), forms);
        assert!((0..bytes.len()).all(|length| read(&bytes[..length]).is_err()));
        assert!(de::IgnoredAny::deserialize(&mut Reader::new(&bytes)).is_ok());
        assert!(de::IgnoredAny::deserialize(&mut Reader::new(&[0x91; 100_000])).is_err());
    }
}
