//! Damage of the kinds that files meet, and numbers of the kinds that break programs.

const NUMBERS: [&str; 16] = [
    "0",
    "-1",
    "1",
    "2",
    "0.5",
    "1e-300",
    "1e-7",
    "1e-4",
    "1e4",
    "999999",
    "1e9",
    "4294967296",
    "1e308",
    "nan",
    "-inf",
    "",
];
const WORDS: [u32; 8] = [0, 1, 0xff, 0x7fff, 0xffff, 0x7fff_ffff, 0x7fc0_0000, 0xffff_ffff];

/// Marsaglia's xorshift.
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, count: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 11) as usize % count.max(1)
    }

    pub fn damage(&mut self, bytes: &mut Vec<u8>) {
        // Headers are at the ends.
        let at = match self.below(4) {
            0 => self.below(bytes.len().min(300)),
            1 => bytes.len() - self.below(bytes.len().min(300)),
            _ => self.below(bytes.len()),
        };
        let (left, from) = (bytes.len() - at, self.below(bytes.len()));
        let span = at..at + self.below(left.min(60));
        match self.below(10) {
            0 => bytes.truncate(at),
            1 => drop(bytes.drain(span)),
            2 => drop(
                bytes.splice(from..from, bytes[span].repeat(1 + self.below(2) * self.below(500))),
            ),
            3 | 4 => bytes.iter_mut().skip(at).take(1).for_each(|byte| *byte ^= 1 << self.below(8)),
            5 => bytes[at..]
                .iter_mut()
                .zip(WORDS[self.below(WORDS.len())].to_le_bytes())
                .for_each(|(byte, new)| *byte = new),
            _ => {
                let is_numeric = |byte: &&u8| byte.is_ascii_digit() || b".-e".contains(byte);
                let digit = at + bytes[at..].iter().position(u8::is_ascii_digit).unwrap_or(left);
                let number = digit - bytes[..digit].iter().rev().take_while(is_numeric).count()
                    ..digit + bytes[digit..].iter().take_while(is_numeric).count();
                bytes.splice(number, NUMBERS[self.below(NUMBERS.len())].bytes());
            }
        }
    }
}
