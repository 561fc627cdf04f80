//! Frames over time in bounded memory: when there are too many, every second one goes.

/// More than a minute at 60 a second.
const MAX_FRAMES: usize = 4096;

pub trait Frame {
    /// The memory that it holds, in bytes.
    fn size(&self) -> usize;

    /// Takes over whatever is still needed of the frame before it, which is being dropped.
    fn absorb(&mut self, _earlier: &Self) {}
}

/// Adds `earlier` changes to `changes`, which stay in order of place, and drops those that come to nothing.
pub fn merge<P: Copy + Ord, const N: usize>(
    changes: &mut Vec<(P, [i32; N])>,
    earlier: &[(P, [i32; N])],
) {
    changes.extend(earlier);
    changes.sort_by_key(|&(place, _)| place);
    changes.dedup_by(|next, kept| {
        let is_same = next.0 == kept.0;
        if is_same {
            kept.1
                .iter_mut()
                .zip(next.1)
                .for_each(|(sum, change)| *sum = sum.saturating_add(change));
        }
        is_same
    });
    changes.retain(|(_, change)| *change != [0; N]);
    changes.shrink_to_fit();
}

/// It always has the first frame and the latest, and evenly spaced ones between.
pub struct Reel<F> {
    /// With their times.
    frames: Vec<(f64, F)>,
    offered: u64,
    /// One in this many of the frames offered is kept.
    stride: u64,
    size: usize,
    max_size: usize,
}

impl<F: Frame> Reel<F> {
    pub fn new(max_size: usize) -> Self {
        Self { frames: Vec::new(), offered: 0, stride: 1, size: 0, max_size }
    }

    pub fn frames(&self) -> &[(f64, F)] {
        &self.frames
    }

    pub fn push(&mut self, time: f64, mut frame: F) {
        let latest_is_due = self.offered.saturating_sub(1).is_multiple_of(self.stride);
        if let Some((_, latest)) = self.frames.pop_if(|_| !latest_is_due) {
            self.size -= latest.size();
            frame.absorb(&latest);
        }
        self.offered += 1;
        self.size += frame.size();
        self.frames.push((time, frame));
        while (self.size > self.max_size || self.frames.len() > MAX_FRAMES) && self.halve() {}
    }

    /// False if only the ends are left.
    pub fn halve(&mut self) -> bool {
        let count = self.frames.len();
        if count <= 2 {
            return false;
        }
        let mut dropped = None;
        for (index, (time, mut frame)) in std::mem::take(&mut self.frames).into_iter().enumerate() {
            if let Some(earlier) = dropped.take() {
                frame.absorb(&earlier);
            }
            if index % 2 == 0 || index + 1 == count {
                self.frames.push((time, frame));
            } else {
                dropped = Some(frame);
            }
        }
        self.stride *= 2;
        self.size = self.frames.iter().map(|(_, frame)| frame.size()).sum();
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many offered frames it stands for.
    struct Count(u32);

    impl Frame for Count {
        fn size(&self) -> usize {
            1
        }

        fn absorb(&mut self, earlier: &Self) {
            self.0 += earlier.0;
        }
    }

    #[test]
    fn a_full_reel_keeps_its_ends_and_even_spacing_and_loses_no_change() {
        let mut reel = Reel::new(10);
        for latest in 0..1000 {
            reel.push(latest.into(), Count(1));
            let frames = reel.frames();
            let (last, rest) = frames.split_last().unwrap();
            assert!(frames.len() <= 10 && frames.len() >= 5.min(latest as usize));
            assert_eq!(last.0, f64::from(latest));
            assert!((0..).zip(rest).all(|(index, frame)| frame.0 == (index * reel.stride) as f64));
            assert_eq!(frames.iter().map(|frame| frame.1.0).sum::<u32>(), latest + 1);
        }
    }
}
