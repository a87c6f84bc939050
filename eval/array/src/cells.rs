//! A value seen as a frame of cells.

use burin_eval_core::Result;
use burin_layout::Layout;

use crate::{Array, FILL, Value};

pub struct Cells {
    whole: Value,
    pub frame: Layout,
    pub cell: Layout,
}

impl Cells {
    /// The cells on the last `rank` axes. With no frame, the only cell is the value itself.
    pub fn new(whole: Value, rank: usize) -> Self {
        let (layout, all) = (whole.layout(), whole.rank());
        let split = all.saturating_sub(rank);
        Self { frame: layout.part(0..split), cell: layout.part(split..all), whole }
    }

    pub fn whole(&self) -> &Value {
        &self.whole
    }

    pub fn into_whole(self) -> Value {
        self.whole
    }

    /// The cell at a row-major position in the frame, or a cell of fill at [`FILL`].
    /// A 0-cell is the atom at that position, or a scalar that holds the array there.
    pub fn get(&self, at: usize) -> Result<Value> {
        let array = match &self.whole {
            Value::Array(array) if self.frame.rank() > 0 => array,
            whole => return Ok(whole.clone()),
        };
        if self.cell.rank() == 0 {
            let item = if at == FILL { array.prototype()? } else { array.item(at) };
            return if item.is_atom() { Ok(item) } else { Ok(Array::scalar(item)?.into()) };
        }
        if at == FILL {
            return Ok(Array::filled(self.cell.clone(), array.prototype()?)?.into());
        }
        let size = self.cell.count();
        Ok(array.slice(self.cell.clone(), at * size..(at + 1) * size)?.into())
    }
}
