//! Icons, drawn as lines on a grid of 16, so that they are sharp at any zoom and need no font.

use eframe::egui::{
    Color32, IconData, Painter, Pos2, Rect, Response, Role, Sense, Shape, Stroke, TextStyle, Ui, WidgetInfo, vec2,
};

use crate::theme::{self, ROUNDING};

#[derive(Clone, Copy, PartialEq)]
pub enum Icon {
    Run,
    Step,
    RunAll,
    Stop,
    Restart,
    Add,
    Up,
    Down,
    Left,
    Right,
    Edit,
    Delete,
    More,
    Close,
    Tick,
    Search,
    Theme,
    Folder,
    File,
}

/// A flat button. `name` is for screen readers, and `label` goes beside the icon.
pub fn button(ui: &mut Ui, icon: Option<Icon>, label: &str, name: &str, is_on: Option<bool>) -> Response {
    let colours = theme::colours(ui);
    let font = TextStyle::Button.resolve(ui.style());
    let text = ui.painter().layout_no_wrap(label.into(), font, Color32::PLACEHOLDER);
    let height = ui.spacing().interact_size.y + 2.0;
    let lead = if icon.is_some() { height } else { 7.0 };
    let width = if label.is_empty() { height } else { lead + text.size().x + 7.0 };
    let (rect, response) = ui.allocate_exact_size(vec2(width, height), Sense::click());
    response.widget_info(|| WidgetInfo { selected: is_on, ..WidgetInfo::labeled(Role::Button, ui.is_enabled(), name) });
    let is_lit = response.hovered() || response.has_focus();
    if is_lit || is_on == Some(true) {
        ui.painter().rect_filled(rect, ROUNDING, if is_lit { colours.line } else { colours.button });
    }
    let colour = if is_lit { colours.strong } else { ui.visuals().text_color() };
    if let Some(icon) = icon {
        icon.paint(ui.painter(), rect.left_center() + vec2(height / 2.0, 0.0), colour);
    }
    ui.painter().galley(rect.left_center() + vec2(lead, -text.size().y / 2.0), text, colour);
    response
}

/// Shrinks the buttons that follow.
pub fn make_small(ui: &mut Ui) {
    let font = TextStyle::Small.resolve(ui.style());
    ui.style_mut().text_styles.insert(TextStyle::Button, font);
    ui.spacing_mut().interact_size.y = 18.0;
}

/// The application's own: a cutter's point on a blue square.
pub fn window_icon() -> IconData {
    const SIDE: u32 = 128;
    let svg = include_str!("../icon.svg");
    let mut pixels = resvg::tiny_skia::Pixmap::new(SIDE, SIDE).expect("it has a size");
    let tree = resvg::usvg::Tree::from_str(svg, &Default::default()).expect("it is well formed");
    resvg::render(&tree, Default::default(), &mut pixels.as_mut());
    IconData { rgba: pixels.take(), width: SIDE, height: SIDE }
}

impl Icon {
    pub fn paint(self, painter: &Painter, centre: Pos2, colour: Color32) {
        let stroke = Stroke::new(1.4, colour);
        let at = |x: f32, y: f32| centre + vec2(x - 8.0, y - 8.0);
        let points = |path: &[f32]| path.chunks(2).map(|it| at(it[0], it[1])).collect::<Vec<_>>();
        let line = |path: &[f32]| _ = painter.line(points(path), stroke);
        let outline = |path: &[f32]| _ = painter.add(Shape::closed_line(points(path), stroke));
        let solid = |points: Vec<Pos2>| _ = painter.add(Shape::convex_polygon(points, colour, Stroke::NONE));
        let arc = |from: f32, to: f32, radius: f32| -> Vec<Pos2> {
            let angles = (0..=20).map(|step| (from + (to - from) * step as f32 / 20.0).to_radians());
            angles.map(|angle| centre + radius * vec2(angle.cos(), angle.sin())).collect()
        };
        match self {
            Self::Run => solid(points(&[4.5, 2.5, 13.5, 8.0, 4.5, 13.5])),
            Self::Step => line(&[2.0, 3.5, 6.0, 3.5, 6.0, 8.0, 10.0, 8.0, 10.0, 12.5, 14.0, 12.5]),
            Self::RunAll => [1.5, 8.0].into_iter().for_each(|x| solid(points(&[x, 3.0, x + 7.0, 8.0, x, 13.0]))),
            Self::Stop => _ = painter.rect_filled(Rect::from_min_max(at(3.0, 3.0), at(13.0, 13.0)), 2, colour),
            Self::Restart => {
                painter.line(arc(15.0, 320.0, 5.2), stroke);
                solid(points(&[14.0, 2.0, 14.0, 7.0, 9.0, 7.0]));
            }
            Self::Add => [[8.0, 3.0, 8.0, 13.0], [3.0, 8.0, 13.0, 8.0]].iter().for_each(|it| line(it)),
            Self::Close => [[4.0, 4.0, 12.0, 12.0], [4.0, 12.0, 12.0, 4.0]].iter().for_each(|it| line(it)),
            Self::Up => line(&[3.5, 10.5, 8.0, 6.0, 12.5, 10.5]),
            Self::Down => line(&[3.5, 6.0, 8.0, 10.5, 12.5, 6.0]),
            Self::Left => line(&[10.0, 3.5, 5.5, 8.0, 10.0, 12.5]),
            Self::Right => line(&[6.0, 3.5, 10.5, 8.0, 6.0, 12.5]),
            Self::Tick => line(&[3.5, 8.5, 6.5, 11.5, 12.5, 4.5]),
            Self::Edit => outline(&[3.0, 13.0, 3.6, 9.9, 10.5, 3.0, 13.0, 5.5, 6.1, 12.4]),
            Self::Delete => {
                line(&[2.5, 4.5, 13.5, 4.5]);
                line(&[6.0, 4.5, 6.0, 2.5, 10.0, 2.5, 10.0, 4.5]);
                line(&[4.0, 4.5, 4.8, 13.5, 11.2, 13.5, 12.0, 4.5]);
            }
            Self::More => [3.5, 8.0, 12.5].into_iter().for_each(|x| _ = painter.circle_filled(at(x, 8.0), 1.3, colour)),
            Self::Search => {
                painter.circle_stroke(at(7.0, 7.0), 3.8, stroke);
                line(&[10.0, 10.0, 13.5, 13.5]);
            }
            Self::Theme => {
                painter.circle_stroke(centre, 5.2, stroke);
                solid(arc(-90.0, 90.0, 5.4));
            }
            Self::Folder => outline(&[2.0, 3.5, 6.5, 3.5, 8.0, 5.5, 14.0, 5.5, 14.0, 13.0, 2.0, 13.0]),
            Self::File => outline(&[3.5, 2.0, 9.5, 2.0, 12.5, 5.0, 12.5, 14.0, 3.5, 14.0]),
        }
    }
}
