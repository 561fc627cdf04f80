//! The numbers of the report's sections. `web/data.js` reads them.

#[derive(Default)]
pub struct Bytes(pub Vec<u8>);

impl Bytes {
    /// Seven bits to a byte, the lowest first.
    pub fn count(&mut self, value: usize) {
        self.unsigned(value as u64);
    }

    fn unsigned(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.0.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.0.push(value as u8);
    }

    /// As a count whose lowest bit is the sign, so that small differences take one byte.
    pub fn integer(&mut self, value: i64) {
        self.unsigned(((value << 1) ^ (value >> 63)) as u64);
    }

    /// Each as its difference from the one before.
    pub fn differences(&mut self, values: impl IntoIterator<Item = i64>) {
        let mut last = 0;
        for value in values {
            self.integer(value - std::mem::replace(&mut last, value));
        }
    }

    /// Each as its difference from where the two before it point.
    pub fn second_differences(&mut self, values: impl IntoIterator<Item = i64>) {
        let mut last = 0;
        self.differences(values.into_iter().map(|it| it - std::mem::replace(&mut last, it)));
    }

    pub fn singles(&mut self, values: impl IntoIterator<Item = f64>) {
        self.0.extend(values.into_iter().flat_map(|value| (value as f32).to_le_bytes()));
    }

    pub fn double(&mut self, value: f64) {
        self.0.extend(value.to_le_bytes());
    }
}

/// The nearest number of `quantum`s, within what JavaScript adds exactly.
pub fn quantise(value: f64, quantum: f64) -> i64 {
    const LIMIT: i64 = 1 << 48;
    ((value / quantum).round() as i64).clamp(-LIMIT, LIMIT)
}
