//! The light and dark themes: colours, sizes and spacing. The colours of code are the editor's.

use eframe::egui::style::ScrollAnimation;
use eframe::egui::{
    Button, Color32, Context, FontId, Margin, RichText, Shadow, Stroke, Style, TextStyle, Theme, Ui, Visuals, vec2,
};

use crate::fonts;

/// The radius of the corners of cells, buttons and menus.
pub const ROUNDING: u8 = 6;

pub struct Colours {
    /// Behind the cells.
    pub page: Color32,
    /// Behind the bars and the side panels.
    pub panel: Color32,
    /// Behind code, and a grid's headings.
    pub well: Color32,
    /// Behind menus, dialogs and tooltips.
    pub popup: Color32,
    /// Behind a button, or what the pointer is over.
    pub button: Color32,
    pub line: Color32,
    pub text: Color32,
    pub strong: Color32,
    pub weak: Color32,
    pub accent: Color32,
    pub selection: Color32,
    pub good: Color32,
    pub warning: Color32,
    pub error: Color32,
}

const LIGHT: Colours = Colours {
    page: rgb(0xffffff),
    panel: rgb(0xf8f9fb),
    well: rgb(0xf5f6f8),
    popup: rgb(0xffffff),
    button: rgb(0xe9ecf0),
    line: rgb(0xdde1e7),
    text: rgb(0x262b33),
    strong: rgb(0x000000),
    weak: rgb(0x66707d),
    accent: rgb(0x2563d9),
    selection: rgb(0xcfe0fc),
    good: rgb(0x1a7f45),
    warning: rgb(0xa86400),
    error: rgb(0xc92a35),
};

const DARK: Colours = Colours {
    page: rgb(0x16181d),
    panel: rgb(0x1b1e24),
    well: rgb(0x1f232a),
    popup: rgb(0x242830),
    button: rgb(0x2f343e),
    line: rgb(0x333944),
    text: rgb(0xd3d8e0),
    strong: rgb(0xffffff),
    weak: rgb(0x8e98a6),
    accent: rgb(0x6ea8fe),
    selection: rgb(0x2a4470),
    good: rgb(0x5cc98a),
    warning: rgb(0xe5b055),
    error: rgb(0xf47a80),
};

/// Gives a context its fonts and both themes. The fonts take effect from the next frame.
pub fn install(ctx: &Context) {
    fonts::install(ctx);
    ctx.all_styles_mut(set_sizes);
    ctx.style_mut_of(Theme::Light, |style| set_colours(&mut style.visuals, &LIGHT));
    ctx.style_mut_of(Theme::Dark, |style| set_colours(&mut style.visuals, &DARK));
}

/// The colours of the theme in use.
pub fn colours(ui: &Ui) -> &'static Colours {
    if ui.visuals().dark_mode { &DARK } else { &LIGHT }
}

/// The button of a dialog that Enter presses.
pub fn main_button<'a>(ui: &Ui, label: &str) -> Button<'a> {
    Button::new(RichText::new(label).color(colours(ui).page)).fill(colours(ui).accent).min_size(vec2(72.0, 0.0))
}

/// A wash over text that is being pointed out. Two layers of it are brighter than one.
pub fn spotlight(ui: &Ui) -> Color32 {
    rgb(0xffc400).gamma_multiply(if ui.visuals().dark_mode { 0.16 } else { 0.3 })
}

fn set_sizes(style: &mut Style) {
    style.text_styles = [
        (TextStyle::Small, FontId::proportional(12.0)),
        (TextStyle::Body, FontId::proportional(14.0)),
        (TextStyle::Button, FontId::proportional(14.0)),
        (TextStyle::Heading, fonts::bold(17.0)),
        (TextStyle::Monospace, FontId::monospace(15.0)),
    ]
    .into();
    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(8.0, 5.0);
    spacing.button_padding = vec2(8.0, 4.0);
    spacing.interact_size.y = 22.0;
    spacing.menu_margin = Margin::same(6);
    spacing.window_margin = Margin::same(18);
    spacing.scroll.fade.strength = 0.0;
    style.interaction.tooltip_delay = 0.35;
    style.scroll_animation = ScrollAnimation::none();
}

fn set_colours(visuals: &mut Visuals, colours: &Colours) {
    let line = Stroke::new(1.0, colours.line);
    let widgets = &mut visuals.widgets;
    for (state, fill, text) in [
        (&mut widgets.noninteractive, colours.panel, colours.text),
        (&mut widgets.inactive, colours.button, colours.text),
        (&mut widgets.hovered, colours.line, colours.strong),
        (&mut widgets.active, colours.selection, colours.strong),
        (&mut widgets.open, colours.button, colours.strong),
    ] {
        (state.bg_fill, state.weak_bg_fill, state.fg_stroke.color) = (fill, fill, text);
        (state.bg_stroke, state.corner_radius, state.expansion) = (Stroke::NONE, ROUNDING.into(), 0.0);
    }
    (widgets.noninteractive.bg_stroke, widgets.inactive.bg_stroke, widgets.hovered.bg_stroke) = (line, line, line);

    visuals.weak_text_color = Some(colours.weak);
    visuals.hyperlink_color = colours.accent;
    visuals.warn_fg_color = colours.warning;
    visuals.error_fg_color = colours.error;
    visuals.selection.bg_fill = colours.selection;
    visuals.selection.stroke = Stroke::new(1.0, colours.accent);
    visuals.panel_fill = colours.panel;
    visuals.faint_bg_color = colours.well;
    visuals.extreme_bg_color = colours.well;
    visuals.text_edit_bg_color = Some(colours.page);
    visuals.code_bg_color = colours.button;

    let shadow = Color32::from_black_alpha(if visuals.dark_mode { 110 } else { 30 });
    visuals.popup_shadow = Shadow { offset: [0, 4], blur: 16, spread: 0, color: shadow };
    visuals.window_shadow = visuals.popup_shadow;
    (visuals.window_fill, visuals.window_stroke) = (colours.popup, line);
    (visuals.window_corner_radius, visuals.menu_corner_radius) = (10.into(), 8.into());

    // A blinking caret would wake the processor twice a second.
    visuals.text_cursor.blink = false;
    visuals.text_cursor.stroke = Stroke::new(2.0, colours.accent);
}

const fn rgb(hex: u32) -> Color32 {
    let [_, red, green, blue] = hex.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}
