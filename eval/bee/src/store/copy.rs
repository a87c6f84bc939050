//! Deep copies. What the original shares or holds in a cycle, so does the copy.

use rustc_hash::FxHashMap;

use super::{Items, Object, Store};
use crate::code::Word;
use crate::fault::Result;

/// Each object that has been met, with its copy, and the copies whose parts are still the original's.
#[derive(Default)]
struct Copying {
    copies: FxHashMap<Word, Word>,
    unfinished: Vec<Word>,
}

impl Store {
    /// It keeps a list instead of recursing, since objects can be linked to any depth.
    pub fn copy(&mut self, handle: Word) -> Result<Word> {
        if self.window(handle).is_ok_and(|(items, _)| !matches!(items, Items::Handles(_))) {
            return Ok(self.add_items(self.whole(handle)?));
        }
        let mut copying = Copying::default();
        let copy = self.copy_shell(handle, &mut copying)?;
        while let Some(shell) = copying.unfinished.pop() {
            let mut object = self.slots.take(shell as usize);
            let replace = |part: &mut Word| self.copy_shell(*part, &mut copying).map(|copy| *part = copy);
            match &mut object {
                Object::Sequence { items: Items::Handles(handles), .. } => handles.iter_mut().try_for_each(replace)?,
                Object::Sorted(sorted) if sorted.holds_handles => sorted.entries.values_mut().try_for_each(replace)?,
                Object::Record(layout, fields) => {
                    let parts = fields.iter_mut().enumerate().filter(|(at, _)| layout.handles.contains(at));
                    parts.map(|(_, part)| part).try_for_each(replace)?;
                }
                _ => {}
            }
            self.slots.set(shell as usize, object);
        }
        Ok(copy)
    }

    fn copy_shell(&mut self, handle: Word, copying: &mut Copying) -> Result<Word> {
        if let Some(&copy) = copying.copies.get(&handle) {
            return Ok(copy);
        }
        let shell = match self.slots.get(handle as usize) {
            None | Some(Object::Unset | Object::Bundle(_)) => return Ok(handle),
            Some(Object::Sequence { .. } | Object::View { .. }) => {
                Object::Sequence { items: self.whole(handle)?, resizes: 0 }
            }
            Some(object) => self.afford(object.bytes()).map(|()| object.clone())?,
        };
        let copy = self.add(shell);
        copying.copies.insert(handle, copy);
        copying.unfinished.push(copy);
        Ok(copy)
    }
}
