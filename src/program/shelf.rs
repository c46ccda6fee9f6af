//! Keeps track of the grids in a table of words.

use std::sync::Arc;

/// The numbers of grids that lie one after another, and where each starts.
#[derive(Debug, Default)]
pub(crate) struct Shelf(Vec<(Arc<[f32]>, u32)>);

impl Shelf {
    /// Where `numbers` start in `words`. They go on the end unless they are there already.
    pub(crate) fn place(&mut self, numbers: &Arc<[f32]>, words: &mut Vec<u32>) -> u32 {
        if let Some((_, first)) = self.0.iter().find(|(known, _)| Arc::ptr_eq(known, numbers)) {
            return *first;
        }
        let first = words.len() as u32;
        words.extend_from_slice(bytemuck::cast_slice(numbers));
        self.0.push((numbers.clone(), first));
        first
    }

    /// For a shelf that ends `words`: empties it unless it holds just `wanted`, and says if it did.
    pub(crate) fn make_way(&mut self, wanted: &[&Arc<[f32]>], words: &mut Vec<u32>) -> bool {
        let held = self.0.iter().map(|(numbers, _)| numbers.as_ptr());
        let differs = !held.eq(wanted.iter().map(|numbers| numbers.as_ptr()));
        if differs && let Some((_, first)) = self.0.drain(..).next() {
            words.truncate(first as usize);
        }
        differs
    }
}
