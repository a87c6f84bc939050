//! Windows, for `↕` and `⌺`. Padded windows are the full windows of a copy with its edges added.

use burin_array::{Array, Axis, Cells, Context, FILL, Kind, Layout, Mapping, Positions, Value, limits, select_axis};
use burin_eval_core::{Result, bail};

use super::check_list;
use crate::Options;

/// What a position beyond the ends of an axis reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    Fill,
    Clamp,
    Wrap,
    /// Mirrors the axis without repeating its end.
    Reflect,
    Symmetric,
}

impl Edge {
    pub fn named(name: &str) -> Result<Self> {
        Ok(match name {
            "fill" => Self::Fill,
            "clamp" => Self::Clamp,
            "wrap" => Self::Wrap,
            "reflect" => Self::Reflect,
            "symmetric" => Self::Symmetric,
            _ => bail!(Domain, "\"{name}\" isn't an edge mode: they are fill, clamp, wrap, reflect and symmetric"),
        })
    }

    /// The position to read on an axis of length `len`, or none for fill.
    pub fn position(self, position: i64, len: usize) -> Option<usize> {
        let (position, len) = (i128::from(position), len as i128);
        let mirrored = |period: i128, back: i128| {
            let at = position.rem_euclid(period.max(1));
            if at < len { at } else { back - at }
        };
        let inside = match self {
            _ if len == 0 => return None,
            Self::Fill => (0..len).contains(&position).then_some(position)?,
            Self::Clamp => position.clamp(0, len - 1),
            Self::Wrap => position.rem_euclid(len),
            Self::Reflect => mirrored(2 * len - 2, 2 * len - 2),
            Self::Symmetric => mirrored(2 * len, 2 * len - 1),
        };
        Some(inside as usize)
    }
}

pub fn slide(cx: &Context, x: &Value, y: Value) -> Result<Value> {
    Spec::read(x)?.apply(cx, y)
}

/// The neighbourhoods that `f⌺spec` calls `f` on.
pub fn windows(cx: &Context, spec: &Value, y: &Value) -> Result<Cells> {
    Ok(Cells::new(Spec::of_stencil(spec)?.apply(cx, y.clone())?, y.rank()))
}

/// The array whose windows, one step apart along one axis, would be `y`.
pub fn overlay(cx: &Context, y: &Value) -> Result<Value> {
    let (Value::Array(array), &[count, size @ (1..), ..]) = (y, y.shape()) else {
        bail!(Domain, "{} holds no windows", y.describe());
    };
    let flat = Layout::vector(count.saturating_mul(size)).then(&y.layout().part(2..y.rank()));
    let position = |at: usize| if at < count { at * size } else { (count - 1) * size + at + 1 - count };
    let positions = limits::collect((0..if count == 0 { 0 } else { count + size - 1 }).map(position))?;
    Ok(array.clone().with_layout(flat).along(cx, 0, positions.into(), None)?.into())
}

#[derive(Default)]
pub(crate) struct Spec {
    /// A negative size pads its axis.
    sizes: Vec<i64>,
    steps: Vec<i64>,
    /// Choosing one pads every axis.
    edge: Option<Edge>,
    options: Options,
}

/// The axes that need edges, each with the positions that add them.
type Pads = Vec<(usize, Positions<'static>)>;

impl Spec {
    pub fn of_stencil(x: &Value) -> Result<Self> {
        let mut spec = Self::read(x)?;
        if spec.sizes.is_empty() || spec.sizes.iter().any(|&size| size <= 0) {
            bail!(Domain, "a stencil needs at least one size, and each must be positive");
        }
        spec.edge.get_or_insert(Edge::Fill);
        Ok(spec)
    }

    pub fn read(x: &Value) -> Result<Self> {
        let mut spec = Self::default();
        match (x.shape(), x.layout().keys(0)) {
            ([_], Some(keys)) => {
                let is_size = |key: &str| key.eq_ignore_ascii_case("size");
                if !keys.iter().flatten().any(|key| is_size(key)) {
                    bail!(Domain, "the options of a window need a size");
                }
                keys.iter().zip(x.items()).try_for_each(|(key, value)| spec.set(key.map_or("", |key| key), value))?;
            }
            ([] | [_], _) => spec.sizes = x.wholes("the sizes of a window")?,
            (&[2, axes], _) => {
                spec.sizes = x.wholes("the sizes and movements of a window")?;
                spec.steps = spec.sizes.split_off(axes);
            }
            ([rows, _], _) => bail!(Length, "a matrix of sizes and movements has two rows, not {rows}"),
            _ => bail!(Rank, "windows are given by a unit, a vector or a matrix, not {}", x.describe()),
        }
        if spec.steps.len() > spec.sizes.len() {
            bail!(Length, "there are {} movements for {} sizes", spec.steps.len(), spec.sizes.len());
        }
        if let Some(&step) = spec.steps.iter().find(|&&step| step <= 0) {
            return Err(Value::int(step).unsuitable("the movement of a window", "positive"));
        }
        Ok(spec)
    }

    fn set(&mut self, key: &str, value: Value) -> Result<()> {
        let numbers = |what| check_list(&value, what).and_then(|()| value.wholes(what));
        match &*key.to_ascii_lowercase() {
            "size" => self.sizes = numbers("the sizes of a window")?,
            "step" => self.steps = numbers("the movements of a window")?,
            "edge" => self.edge = Some(Edge::named(&value.text("the edge mode")?)?),
            "fill" => self.options.fill = Some(value),
            _ => bail!(Domain, "\"{key}\" isn't an option of a window: they are size, step, edge and fill"),
        }
        Ok(())
    }

    fn apply(&self, cx: &Context, y: Value) -> Result<Value> {
        let (layout, pads) = self.arrange(y.layout(), y.kind())?;
        let (Value::Array(array), 1..) = (&y, self.axes()) else { return Ok(y) };
        let padded = self.pad(cx, array, pads)?;
        let (strides, mut mapping) = (padded.layout().strides(), Mapping::default());
        for (at, &len) in layout.shape().iter().enumerate() {
            let (source, step) = self.source(at);
            mapping.push(Positions::Stepped { first: 0, step, len }, strides[source]);
        }
        // Padding may have put fill first, which must not become the prototype of no windows.
        Ok(if layout.count() == 0 { array } else { &padded }.gather(cx, layout, &mapping, None)?.into())
    }

    /// How many axes the windows move along.
    pub fn axes(&self) -> usize {
        self.sizes.len()
    }

    /// The layout of an array's windows, and the edges that it needs first.
    pub fn arrange(&self, of: &Layout, kind: Kind) -> Result<(Layout, Pads)> {
        let axes = self.axes();
        if axes > of.rank() {
            bail!(Rank, "the windows have {axes} axes, but the shape {of} has fewer");
        }
        self.options.fill_for(kind)?;
        let (mut frame, mut pads) = (Vec::new(), Vec::new());
        for axis in 0..axes {
            let (places, padding) = self.places(axis, of.axis(axis))?;
            frame.push(places);
            pads.extend(padding.map(|positions| (axis, positions)));
        }
        let sizes = self.sizes.iter().map(|size| Axis::plain(size.unsigned_abs() as usize));
        let layout: Layout = frame.into_iter().chain(sizes).chain(of.axes().skip(axes)).collect();
        limits::check_layout(&layout)?;
        Ok((layout, pads))
    }

    pub fn pad(
        &self,
        cx: &Context,
        y: &Array,
        pads: impl IntoIterator<Item = (usize, Positions<'static>)>,
    ) -> Result<Array> {
        let fill = self.options.fill_for(y.kind())?;
        y.clone().with_layout(Layout::plain(y.shape())).along_each(cx, pads, fill.as_ref())
    }

    /// The axis of the padded array that an axis of the windows runs along, and its step there.
    pub fn source(&self, axis: usize) -> (usize, isize) {
        axis.checked_sub(self.axes()).map_or_else(|| (axis, self.step(axis) as isize), |source| (source, 1))
    }

    fn step(&self, axis: usize) -> usize {
        self.steps.get(axis).map_or(1, |&step| step as usize)
    }

    /// The axis of the windows' places, and the positions that add its edges if it is padded.
    fn places(&self, axis: usize, own: Axis) -> Result<(Axis, Option<Positions<'static>>)> {
        let (size, step, len) = (self.sizes[axis].unsigned_abs() as usize, self.step(axis), own.len);
        let Some(edge) = self.edge.or((self.sizes[axis] < 0).then_some(Edge::Fill)) else {
            return Ok((Axis::plain(len.checked_sub(size).map_or(0, |slack| slack / step + 1)), None));
        };
        if size == 0 || (len > 0 && size >= 2 * len) {
            bail!(Domain, "on an axis of length {len}, a padded window's size can't be {size}");
        }
        let (count, before) = (len.saturating_sub(1 - size % 2).div_ceil(step), (size - 1) / 2);
        let centres = select_axis(&own, &Positions::Stepped { first: 0, step: step as isize, len: count })?;
        let padded = if len == 0 { 0 } else { len + size - 1 };
        let position = |at: usize| edge.position(at as i64 - before as i64, len).unwrap_or(FILL);
        let positions = match edge {
            Edge::Fill => Positions::Padded { before, count: len, len: padded },
            _ => limits::collect((0..padded).map(position))?.into(),
        };
        Ok((Axis { name: None, ..centres }, Some(positions)))
    }
}
