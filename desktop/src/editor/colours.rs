//! The colour of each part that a token can play.

use burin_ide_core::Role;
use eframe::egui::Color32;

pub fn colour(role: Role, is_dark: bool) -> Color32 {
    let (light, dark): (u32, u32) = match role {
        Role::Comment => (0x66707d, 0x8e98a6),
        Role::String => (0x1a7537, 0x8fd694),
        Role::Number => (0xb04a00, 0xf5a96b),
        Role::Keyword => (0x59636f, 0xa3adba),
        Role::Value => (0x262b33, 0xd3d8e0),
        Role::Argument => (0xb0206b, 0xf58fc2),
        Role::Field => (0x0b6e7a, 0x6fd0d8),
        Role::Function => (0x1d55c8, 0x7fb4ff),
        Role::MonadicOperator => (0x7d35c9, 0xc9a2ff),
        Role::DyadicOperator | Role::Type => (0x876400, 0xe8cd6a),
    };
    let [_, red, green, blue] = if is_dark { dark } else { light }.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}
