//! A displayed value, in whichever form suits it or was chosen: a picture, a grid, a chart or text.

use burin_cells::{CellId, Notebook, Output, Shown, ValueId, View};
use burin_eval_core::{Chart, GridAxis, Summary};
use eframe::egui::{Align, DragValue, Layout, RichText, Ui, vec2};

use super::grid::{Click, Grid};

use super::{Content, Picture, text, tool};
use crate::commands::Command;
use crate::icons::{self, Icon};
use crate::theme;

/// The most characters of text that share a line with the buttons.
const MAX_BESIDE: usize = 60;

#[derive(Default)]
pub struct Viewer {
    picture: Picture,
    array: Option<Array>,
}

struct Array {
    /// That of the whole value, which shows whether a new run gave something like it.
    whole: Summary,
    form: Form,
    /// The whole value, and then each nested item that is open. There is at least one.
    levels: Vec<Level>,
    chart: Option<(View, Content)>,
}

struct Level {
    view: View,
    /// What the trail calls it.
    name: String,
    /// Absent until a page has come.
    summary: Option<Summary>,
    grid: Grid,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Text,
    Grid,
    Chart,
}

impl Viewer {
    /// Shows the output at a position among a cell's.
    pub fn show(&mut self, ui: &mut Ui, notebook: &mut Notebook, cell: CellId, at: usize, commands: &mut Vec<Command>) {
        let Output::Value(shown) = &notebook.outputs(cell)[at] else { return };
        let colour = theme::colours(ui).text;
        let content = Content::of(shown);
        if let Some(picture) = content.as_ref().filter(|it| it.is_picture()) {
            return self.picture.show(ui, picture, commands);
        }
        let Some((value, first)) = shown.grid.as_ref().filter(|_| content.is_none()) else {
            text(ui, &shown.text, colour, false);
            return commands.extend(content.filter(|_| tool(ui, "Save as HTML…", None)).map(Command::SaveContent));
        };
        let unlike = self.array.take_if(|array| array.whole != first.summary);
        let array = self.array.get_or_insert_with(|| Array::new(shown, *value, &first.summary));
        if let Some(old) = unlike.filter(|old| old.form == Form::Chart && first.summary.chart.is_some()) {
            (array.form, array.chart) = (old.form, old.chart);
        }
        array.follow(*value);
        let is_short = shown.text.chars().count() <= MAX_BESIDE && !shown.text.contains('\n');
        let beside = (array.form == Form::Text && is_short).then(|| shown.text.clone());
        array.tools(ui, notebook, beside.as_deref(), commands);
        match array.form {
            Form::Text => {
                if let (Output::Value(shown), None) = (&notebook.outputs(cell)[at], beside) {
                    text(ui, &shown.text, colour, false);
                }
            }
            Form::Grid => array.grid(ui, notebook),
            Form::Chart => array.chart(ui, notebook, &mut self.picture, commands),
        }
    }
}

impl Array {
    fn new(shown: &Shown, value: ValueId, summary: &Summary) -> Self {
        let level = Level { summary: Some(summary.clone()), ..Level::new(value.into(), "Top".into()) };
        let form = if shown.prefers_grid() { Form::Grid } else { Form::Text };
        Self { whole: summary.clone(), form, levels: vec![level], chart: None }
    }

    /// Looks at a new run's value as the old one was looked at.
    fn follow(&mut self, value: ValueId) {
        if self.levels[0].view.value != value {
            self.levels.truncate(1);
            self.levels[0].view.value = value;
        }
    }

    fn level(&mut self) -> &mut Level {
        self.levels.last_mut().expect("there is always a level")
    }

    fn tools(&mut self, ui: &mut Ui, notebook: &mut Notebook, beside: Option<&str>, commands: &mut Vec<Command>) {
        let layout = Layout::left_to_right(Align::Center).with_main_wrap(true);
        ui.allocate_ui_with_layout(vec2(ui.available_width(), 20.0), layout, |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            if let Some(text) = beside {
                ui.monospace(text);
                ui.add_space(22.0);
            }
            self.trail(ui);
            let level = self.level();
            if level.summary.is_none() {
                level.summary = notebook.page(&level.view, 0, 0).and_then(Result::ok).map(|it| it.summary.clone());
            }
            let Some(summary) = level.summary.clone() else { return };
            ui.label(RichText::new(summary.caption()).small().weak());
            ui.add_space(10.0);
            if summary.planes() > 1 {
                level.planes(ui, notebook, &summary);
            }
            let chart = summary.chart.map(|chart| if chart == Chart::Plot { "Plot" } else { "Heat map" });
            let text = (self.levels.len() == 1).then_some("Text");
            for (form, label) in [(Form::Grid, Some("Grid")), (Form::Chart, chart), (Form::Text, text)] {
                if label.is_some_and(|label| tool(ui, label, Some(self.form == form))) {
                    self.form = form;
                    ui.ctx().request_repaint();
                }
            }
            if self.form == Form::Grid {
                ui.add_space(10.0);
                let view = &self.level().view;
                commands.extend(tool(ui, "Copy CSV", None).then(|| Command::CopyCsv(view.clone())));
                commands.extend(tool(ui, "Save CSV…", None).then(|| Command::SaveCsv(view.clone())));
            }
        });
    }

    /// The way back out of nested items.
    fn trail(&mut self, ui: &mut Ui) {
        let (outer, [inner]) = self.levels.split_at(self.levels.len() - 1) else { return };
        let mut chosen = None;
        for (at, level) in outer.iter().enumerate() {
            chosen = tool(ui, &level.name, None).then_some(at).or(chosen);
            ui.label(RichText::new("›").small().weak());
        }
        if !outer.is_empty() {
            ui.label(RichText::new(format!(" {}  ", inner.name)).small());
        }
        if let Some(at) = chosen {
            self.levels.truncate(at + 1);
            self.form = Form::Grid;
        }
    }

    fn grid(&mut self, ui: &mut Ui, notebook: &mut Notebook) {
        let Level { view, summary, grid, .. } = self.level();
        let Some(summary) = summary else { return excuse(ui, notebook.page(view, 0, 0).and_then(Result::err)) };
        match grid.show(ui, notebook, view, summary) {
            Some(Click::Sort(sort)) => view.sort = sort,
            Some(Click::Open(position, name)) => {
                let path = view.path.iter().copied().chain([position]).collect();
                let inner = View { path, ..view.value.into() };
                self.levels.push(Level::new(inner, name));
            }
            None => return,
        }
        ui.ctx().request_repaint();
    }

    /// The last chart stays until the next has come, so that one that follows a drag doesn't flicker.
    fn chart(&mut self, ui: &mut Ui, notebook: &mut Notebook, picture: &mut Picture, commands: &mut Vec<Command>) {
        let view = View { sort: None, ..self.level().view.clone() };
        if self.chart.as_ref().is_none_or(|(charted, _)| *charted != view) {
            match notebook.chart(&view) {
                Some(Ok(svg)) => self.chart = Some((view, Content::Svg(svg.into()))),
                Some(Err(why)) => return excuse(ui, Some(why)),
                None => {}
            }
        }
        match &self.chart {
            Some((_, content)) => picture.show(ui, content, commands),
            None => excuse(ui, None),
        }
    }
}

impl Level {
    fn new(view: View, name: String) -> Self {
        Self { view, name, summary: None, grid: Grid::default() }
    }

    fn planes(&mut self, ui: &mut Ui, notebook: &mut Notebook, summary: &Summary) {
        let (last, plane) = (summary.planes() - 1, &mut self.view.plane);
        ui.scope(|ui| {
            icons::make_small(ui);
            ui.spacing_mut().button_padding.y = 1.0;
            let step = |ui: &mut Ui, icon, name, is_possible| {
                ui.add_enabled_ui(is_possible, |ui| icons::button(ui, Some(icon), "", name, None).clicked()).inner
            };
            *plane -= usize::from(step(ui, Icon::Left, "Previous plane", *plane > 0));
            ui.add(DragValue::new(plane).prefix("plane ").range(0..=last).speed(0.1)).accessible_name("Plane");
            *plane += usize::from(step(ui, Icon::Right, "Next plane", *plane < last));
        });
        let has_labels = summary.row_axis() > 1 || summary.axes[0].has_keys || summary.axes[0].name.is_some();
        if let Some(Ok(page)) = notebook.page(&self.view, 0, 0).filter(|_| has_labels) {
            let label = |(axis, key): (&GridAxis, &String)| match &axis.name {
                Some(name) => format!("{name}: {key}"),
                None => key.clone(),
            };
            let labels: Vec<_> = summary.axes.iter().zip(&page.plane).map(label).collect();
            ui.label(RichText::new(labels.join(", ")).small());
        }
        ui.add_space(10.0);
    }
}

/// Stands in for what can't be shown, or hasn't come yet.
pub fn excuse(ui: &mut Ui, why: Option<&str>) {
    ui.weak(why.map_or("Waiting for the worker…".into(), |why| format!("This can't be shown: {why}")));
}
