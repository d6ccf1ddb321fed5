//! A set of keys, which are numbered in the order that they were added. The states of a game are kept in one.
//!
//! Most runs come to a state that is known already, and in a large game the time for that goes on waiting for memory. A
//! general hash map with a box for each key waits four times. This waits twice, and allocates nothing for a key.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

#[derive(Clone, Copy, Default)]
struct Bucket {
    hash: u32,
    /// Where the key starts among the words. No key starts at 0, which marks an empty bucket.
    start: u32,
}

#[derive(Default)]
pub struct KeySet {
    /// For each key in turn: its number, its length, and its words.
    words: Vec<u32>,
    starts: Vec<u32>,
    /// A key is in the first bucket from its hash on that was empty. At least a quarter of them are.
    buckets: Vec<Bucket>,
}

impl KeySet {
    pub fn get(&self, number: usize) -> &[u32] {
        self.starting_at(self.starts[number])
    }

    pub fn count(&self) -> usize {
        self.starts.len()
    }

    pub fn bytes(&self) -> usize {
        4 * (self.words.len() + self.starts.len()) + 8 * self.buckets.len()
    }

    fn starting_at(&self, start: u32) -> &[u32] {
        &self.words[start as usize..][..self.words[start as usize - 1] as usize]
    }

    /// Whether the place of another key might soon not fit in a bucket.
    pub fn is_nearly_full(&self) -> bool {
        self.words.len() > u32::MAX as usize / 2
    }

    /// The number of a key. If it is new, it is given the next one.
    pub fn number_of(&mut self, key: &[u32]) -> usize {
        if 4 * self.starts.len() >= 3 * self.buckets.len() {
            let larger = vec![Bucket::default(); (2 * self.buckets.len()).max(16)];
            for bucket in std::mem::replace(&mut self.buckets, larger).into_iter().filter(|it| it.start > 0) {
                let index = self.probe(bucket.hash, |_| false);
                self.buckets[index] = bucket;
            }
        }
        let hash = (FixedState::default().hash_one(key) >> 32) as u32;
        let index = self.probe(hash, |bucket| bucket.hash == hash && self.starting_at(bucket.start) == key);
        if self.buckets[index].start == 0 {
            self.words.extend([self.starts.len() as u32, key.len() as u32]);
            self.buckets[index] = Bucket { hash, start: self.words.len() as u32 };
            self.starts.push(self.words.len() as u32);
            self.words.extend(key);
        }
        self.words[self.buckets[index].start as usize - 2] as usize
    }

    /// The first bucket from a hash on that is empty, or is the one wanted.
    fn probe(&self, hash: u32, is_wanted: impl Fn(Bucket) -> bool) -> usize {
        let mask = self.buckets.len() - 1;
        let mut index = hash as usize & mask;
        while self.buckets[index].start > 0 && !is_wanted(self.buckets[index]) {
            index = (index + 1) & mask;
        }
        index
    }
}
