//! A list whose entries are found by name without a scan.

use alloc::collections::{BTreeMap, BTreeSet};

/// Named entries, the oldest first. Each call takes logarithmic time. Names are public, and may repeat.
///
/// Entries move about in memory, so their secrets belong in boxes.
pub struct Table<K, V> {
    entries: BTreeMap<u64, (K, V)>,
    serials: BTreeSet<(K, u64)>,
}

impl<K: Ord + Copy, V> Table<K, V> {
    /// No entries.
    #[allow(clippy::new_without_default)]
    pub fn new() -> Self {
        let (entries, serials) = (BTreeMap::new(), BTreeSet::new());
        Self { entries, serials }
    }

    /// How many entries there are.
    #[allow(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Every entry, the oldest first.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &(K, V)> {
        self.entries.values()
    }

    fn serial(&self, name: &K) -> Option<u64> {
        let (found, serial) = self.serials.range((*name, 0)..).next()?;
        (found == name).then_some(*serial)
    }

    /// The oldest entry of this name.
    pub fn named(&self, name: &K) -> Option<&V> {
        Some(&self.entries.get(&self.serial(name)?)?.1)
    }

    /// Adds an entry as the newest.
    pub fn append(&mut self, name: K, value: V) {
        let last = self.entries.last_key_value();
        let serial = last.map_or(0, |(serial, _)| serial + 1);
        self.entries.insert(serial, (name, value));
        self.serials.insert((name, serial));
    }

    /// Replaces the oldest entry of this name, if there is one.
    pub fn amend(&mut self, name: &K, value: V) {
        if let Some(serial) = self.serial(name) {
            self.entries.insert(serial, (*name, value));
        }
    }

    /// Drops every entry of this name.
    pub fn discard(&mut self, name: &K) {
        while let Some(serial) = self.serial(name) {
            self.entries.remove(&serial);
            self.serials.remove(&(*name, serial));
        }
    }

    /// Drops the oldest entry, and gives its name.
    pub fn discard_oldest(&mut self) -> Option<K> {
        let (serial, (name, _)) = self.entries.pop_first()?;
        self.serials.remove(&(name, serial));
        Some(name)
    }
}

impl<K: Ord + Copy, V> FromIterator<(K, V)> for Table<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let entries: BTreeMap<_, _> = (0..).zip(entries).collect();
        let serials = entries.iter().map(|(serial, (name, _))| (*name, *serial));
        let serials = serials.collect();
        Self { entries, serials }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::vec::Vec;

    /// The list is the table's meaning in proofs/lean/Rust/Library.lean.
    #[test]
    fn a_table_behaves_as_a_list() {
        let rng = &mut fastrand::Rng::with_seed(1);
        let (mut table, mut list) = (Table::new(), Vec::<(u8, u32)>::new());
        for value in 0..20_000 {
            let name = rng.u8(..24);
            let at = list.iter().position(|entry| entry.0 == name);
            assert_eq!(table.named(&name), at.map(|at| &list[at].1));
            match rng.u8(..8) {
                0 => {
                    table.discard(&name);
                    list.retain(|entry| entry.0 != name);
                }
                1 => {
                    let oldest = (!list.is_empty()).then(|| list.remove(0).0);
                    assert_eq!(table.discard_oldest(), oldest);
                }
                2 => {
                    table.amend(&name, value);
                    at.into_iter().for_each(|at| list[at].1 = value);
                }
                3 => table = list.iter().copied().collect(),
                _ => {
                    table.append(name, value);
                    list.push((name, value));
                }
            }
            assert!(table.iter().eq(&list) && table.len() == list.len());
        }
    }
}
