//! A few numbers for each particle, in packs along x.

use crate::math::Vec3;
use crate::parallel::{LANES, Pack};
use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;

#[derive(Clone, Debug, Default)]
pub(super) struct Field<const N: usize>(pub Vec<[Pack; N]>);

impl<const N: usize> Field<N> {
    pub fn zeros(packs: usize) -> Self {
        Self(vec![[Pack::default(); N]; packs])
    }

    #[inline]
    pub fn get(&self, slot: usize) -> [f64; N] {
        let packs = &self.0[slot / LANES];
        std::array::from_fn(|index| packs[index].0[slot % LANES].into())
    }

    #[inline]
    pub fn set(&mut self, slot: usize, values: [f64; N]) {
        for (pack, value) in self.0[slot / LANES].iter_mut().zip(values) {
            pack.0[slot % LANES] = value as f32;
        }
    }
}

impl Field<3> {
    #[inline]
    pub fn vector(&self, slot: usize) -> Vec3 {
        self.get(slot).into()
    }

    #[inline]
    pub fn set_vector(&mut self, slot: usize, vector: Vec3) {
        self.set(slot, vector.into());
    }
}

/// As one string of little-endian f32.
impl<const N: usize> Serialize for Field<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let numbers = self.0.as_flattened().iter().flat_map(|pack| pack.0);
        serializer.serialize_bytes(&numbers.flat_map(f32::to_le_bytes).collect::<Vec<_>>())
    }
}

impl<'de, const N: usize> Deserialize<'de> for Field<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_bytes(Self::default())
    }
}

impl<const N: usize> Visitor<'_> for Field<N> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("whole packs of numbers")
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Self, E> {
        if !bytes.len().is_multiple_of(size_of::<[Pack; N]>()) {
            return Err(E::invalid_length(bytes.len(), &self));
        }
        let mut field = Self::zeros(bytes.len() / size_of::<[Pack; N]>());
        let numbers = field.0.as_flattened_mut().iter_mut().flat_map(|pack| &mut pack.0);
        for (number, bytes) in numbers.zip(bytes.as_chunks().0) {
            *number = f32::from_le_bytes(*bytes);
        }
        Ok(field)
    }
}
