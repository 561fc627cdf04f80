//! Generational ids, and the arena that hands them out.

use serde::{Deserialize, Serialize};
use std::ops::{Index, IndexMut};

const SLOT_BITS: u32 = 20;
const GENERATION_BITS: u32 = 24;
const KIND_BITS: u32 = 4;
/// The most objects of one kind in a world.
pub(crate) const MAX_SLOTS: usize = 1 << SLOT_BITS;

/// A place in an [`Arena`], and which of its occupants is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Key {
    slot: u32,
    generation: u32,
}

impl Key {
    /// For a thing that stands alone, in no arena.
    pub const FIRST: Self = Self { slot: 0, generation: 0 };

    pub fn slot(self) -> usize {
        self.slot as usize
    }

    fn pack(self, world: u16, kind: u64) -> u64 {
        let owner = u64::from(world) << KIND_BITS | kind;
        (owner << GENERATION_BITS | u64::from(self.generation)) << SLOT_BITS | u64::from(self.slot)
    }

    fn unpack(bits: u64, world: u16, kind: u64) -> Result<Self, &'static str> {
        let field = |shift: u32, width: u32| bits >> shift & ((1 << width) - 1);
        if bits == 0 {
            Err("it is null")
        } else if field(SLOT_BITS + GENERATION_BITS, KIND_BITS) != kind {
            Err("it is not an id of that kind")
        } else if bits >> (SLOT_BITS + GENERATION_BITS + KIND_BITS) != u64::from(world) {
            Err("it belongs to another world")
        } else {
            Ok(Self {
                slot: field(0, SLOT_BITS) as u32,
                generation: field(SLOT_BITS, GENERATION_BITS) as u32,
            })
        }
    }
}

/// An id as hosts hold it: a [`Key`] marked with its kind and its world.
pub(crate) trait Id: Copy {
    /// The kind of object, as a word for messages.
    const NOUN: &'static str;
    fn new(key: Key, world: u16) -> Self;
    /// The key inside, or why there is none.
    fn key(self, world: u16) -> Result<Key, &'static str>;
}

macro_rules! id {
    ($name:ident, $kind:literal, $noun:literal) => {
        #[doc = concat!("Names a ", $noun, " of one world. It stays valid across a restore.")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name(u64);

        impl $name {
            /// The id as one number, which is never 0.
            pub fn to_bits(self) -> u64 {
                self.0
            }

            /// The id from [`Self::to_bits`]. Any number is safe: the world checks it on use.
            pub fn from_bits(bits: u64) -> Self {
                Self(bits)
            }
        }

        impl Id for $name {
            const NOUN: &'static str = $noun;

            fn new(key: Key, world: u16) -> Self {
                Self(key.pack(world, $kind))
            }

            fn key(self, world: u16) -> Result<Key, &'static str> {
                Key::unpack(self.0, world, $kind)
            }
        }
    };
}

id!(SoilId, 1, "soil");
id!(TerrainId, 2, "terrain");
id!(BodyId, 3, "body");
id!(ProbeId, 4, "probe");
id!(JointId, 5, "joint");
id!(TrackId, 6, "track");
id!(PartId, 7, "part");
id!(SolidId, 8, "solid");
id!(SourceId, 9, "source");
id!(BedId, 10, "bed");
id!(BondId, 11, "bond");
id!(RockId, 12, "rock");

/// Objects in reusable slots. Iteration is in slot order, so it is the same on every run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Arena<T> {
    slots: Vec<Option<(u32, T)>>,
    free: Vec<u32>,
    /// Counts insertions, so that no two occupants of a slot share a generation.
    generation: u32,
}

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Self { slots: Vec::new(), free: Vec::new(), generation: 0 }
    }
}

impl<T> Arena<T> {
    /// How many more objects it can take.
    pub fn room(&self) -> usize {
        self.free.len() + MAX_SLOTS - self.slots.len()
    }

    pub fn insert(&mut self, value: T) -> Key {
        self.generation = self.generation % ((1 << GENERATION_BITS) - 1) + 1;
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u32 - 1
        });
        self.slots[slot as usize] = Some((self.generation, value));
        Key { slot, generation: self.generation }
    }

    pub fn remove(&mut self, key: Key) -> Option<T> {
        self.get(key)?;
        self.free.push(key.slot);
        self.slots[key.slot()].take().map(|(_, value)| value)
    }

    /// Keeps the keys that `abandoned` handed out after a save from naming new objects here.
    pub fn succeed(&mut self, abandoned: &Self) {
        self.generation = self.generation.max(abandoned.generation);
    }

    pub fn get(&self, key: Key) -> Option<&T> {
        let (generation, value) = self.slots.get(key.slot())?.as_ref()?;
        (*generation == key.generation).then_some(value)
    }

    pub fn get_mut(&mut self, key: Key) -> Option<&mut T> {
        let (generation, value) = self.slots.get_mut(key.slot())?.as_mut()?;
        (*generation == key.generation).then_some(value)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Key, &T)> + Clone {
        (0..).zip(&self.slots).filter_map(|(slot, entry)| {
            let (generation, value) = entry.as_ref()?;
            Some((Key { slot, generation: *generation }, value))
        })
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Key, &mut T)> {
        (0..).zip(&mut self.slots).filter_map(|(slot, entry)| {
            let (generation, value) = entry.as_mut()?;
            Some((Key { slot, generation: *generation }, value))
        })
    }

    pub fn values(&self) -> impl Iterator<Item = &T> + Clone {
        self.slots.iter().flatten().map(|(_, value)| value)
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.slots.iter_mut().flatten().map(|(_, value)| value)
    }
}

impl<T> Index<Key> for Arena<T> {
    type Output = T;

    fn index(&self, key: Key) -> &T {
        self.get(key).expect("the engine holds only live keys")
    }
}

impl<T> IndexMut<Key> for Arena<T> {
    fn index_mut(&mut self, key: Key) -> &mut T {
        self.get_mut(key).expect("the engine holds only live keys")
    }
}
