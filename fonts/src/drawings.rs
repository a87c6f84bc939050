//! The outlines that Burin Mono adds or replaces.
//!
//! Lengths are DejaVu's units: a cell is 1233 wide, the baseline is at 0, and capitals are 1493 high. Filled contours
//! run clockwise, and holes the other way.

use std::f64::consts::TAU;

use write_fonts::read::tables::glyf::CurvePoint;

pub type Outline = Vec<Vec<CurvePoint>>;

const MIDDLE: f64 = 616.0;

/// Each subscript, and the character that it is a small copy of.
const SUBSCRIPTS: [&str; 2] = ["₀₁₂₃₄₅₆₇₈₉₋ₐₑₕⱼₚᵣₛₓᵢₖₗₘₙₒₜᵤᵥ", "0123456789−aehjprsxiklmnotuv"];

/// Draws them all. `borrow` gives one of DejaVu's own outlines.
pub fn all<E>(borrow: impl Fn(char) -> Result<Outline, E>) -> Result<Vec<(char, Outline)>, E> {
    let barred = |glyph| Ok([placed(borrow(glyph)?, (1.0, 0.9), 0.0), vec![bar(452.0, 1390.0, 85.0)]].concat());
    let mut drawings = vec![
        ('⊼', barred('∧')?),
        ('⊽', barred('∨')?),
        ('⨸', circled_divide()),
        // `⁝` is syntax and `⋮` is not, so one is round and heavy and the other square and light.
        ('⁝', [140.0, 680.0, 1220.0].map(|y| circle(MIDDLE, y, 165.0)).into()),
        ('⋮', [(MIDDLE, 60.0), (MIDDLE, 640.0), (MIDDLE, 1220.0)].map(square_dot).into()),
        ('⋱', [(MIDDLE + 410.0, 160.0), (MIDDLE, 640.0), (MIDDLE - 410.0, 1120.0)].map(square_dot).into()),
    ];
    // DejaVu's subscripts are just over half size and sit on the baseline, where `ₐ`, `ₑ` and `ₛ` blur into one blot.
    for (subscript, model) in SUBSCRIPTS[0].chars().zip(SUBSCRIPTS[1].chars()) {
        let (height, rise) = match model {
            '0'..='9' | '−' => (0.7, -300.0),
            'j' | 'p' => (0.66, -200.0),
            _ => (0.74, -300.0),
        };
        drawings.push((subscript, placed(borrow(model)?, (0.77, height), rise)));
    }
    Ok(drawings)
}

/// The ring is tall and thin, which leaves a clear pixel around each dot at reading size. The bar stops short of it, so
/// that it isn't taken for `⊖`.
fn circled_divide() -> Outline {
    let y = 700.0;
    let mut hole = circle(MIDDLE, 0.0, 540.0);
    hole.reverse();
    let ring = placed(vec![circle(MIDDLE, 0.0, 630.0), hole], (1.0, 1.32), y);
    [ring, vec![bar(370.0, y, 60.0), circle(MIDDLE, y + 385.0, 118.0), circle(MIDDLE, y - 385.0, 118.0)]].concat()
}

/// Scales an outline about the middle of the cell's baseline, then raises it.
fn placed(mut outline: Outline, (width, height): (f64, f64), rise: f64) -> Outline {
    for it in outline.iter_mut().flatten() {
        *it = point(MIDDLE + (f64::from(it.x) - MIDDLE) * width, f64::from(it.y) * height + rise, it.on_curve);
    }
    outline
}

fn bar(half_width: f64, y: f64, half_height: f64) -> Vec<CurvePoint> {
    rectangle((MIDDLE, y), half_width, half_height)
}

fn square_dot(centre: (f64, f64)) -> Vec<CurvePoint> {
    rectangle(centre, 115.0, 125.0)
}

fn rectangle((x, y): (f64, f64), half_width: f64, half_height: f64) -> Vec<CurvePoint> {
    let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)];
    corners.map(|(across, up)| point(x + across * half_width, y + up * half_height, true)).into()
}

/// Eight quadratic arcs, whose control points are the corners of the octagon around it.
fn circle(x: f64, y: f64, radius: f64) -> Vec<CurvePoint> {
    let step = TAU / 16.0;
    let points = (0..16).map(|index| {
        let (angle, on_curve) = (f64::from(index) * step, index % 2 == 0);
        let reach = if on_curve { radius } else { radius / step.cos() };
        point(x + reach * angle.sin(), y + reach * angle.cos(), on_curve)
    });
    points.collect()
}

fn point(x: f64, y: f64, on_curve: bool) -> CurvePoint {
    CurvePoint::new(x.round() as i16, y.round() as i16, on_curve)
}
