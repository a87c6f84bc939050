//! Turns keys into commands, in the order that they were pressed.
//!
//! A command may move the focus, so keys that follow it wait for a later frame. Fast typing then lands in the right
//! cell however slowly frames come.

use std::collections::VecDeque;

use eframe::egui::{Context, Event, Key, Modifiers, Popup};

use crate::commands::{self, Command, Keys};
use crate::editor::Action;

#[derive(Default)]
pub struct Keyboard {
    waiting: VecDeque<Event>,
    /// Whether this frame is the one in which the focus moves.
    is_settling: bool,
    /// The key before this one, if it could be the first of a pair.
    previous: Option<Key>,
}

impl Keyboard {
    /// Leaves the widgets the keys up to the first command, and gives that. A dialog gets every key.
    pub fn read(&mut self, ctx: &Context, has_dialog: bool) -> Option<Command> {
        ctx.input_mut(|input| self.waiting.extend(input.events.extract_if(.., |event| is_typed(event))));
        // A dialog holds on to the focus for a frame after it has closed.
        self.is_settling |= !has_dialog && ctx.memory(|memory| memory.top_modal_layer().is_some());
        let command = if std::mem::take(&mut self.is_settling) { None } else { self.pass_on(ctx, has_dialog) };
        if self.is_settling || !self.waiting.is_empty() {
            ctx.request_repaint();
        }
        command
    }

    fn pass_on(&mut self, ctx: &Context, has_dialog: bool) -> Option<Command> {
        while let Some(event) = self.waiting.pop_front() {
            let mut ends_frame = false;
            if let Event::Key { key, modifiers, pressed: true, repeat, .. } = event {
                if let Some(command) = self.command(ctx, key, modifiers, repeat).filter(|_| !has_dialog) {
                    self.waiting.pop_front_if(|next| matches!(next, Event::Text(_)));
                    self.is_settling = true;
                    return Some(command);
                }
                ends_frame = Action::ALL.iter().any(|it| it.is_pressed(key, modifiers))
                    || key == Key::Escape
                    || (key == Key::Enter && (has_dialog || ctx.text_edit_focused()));
            }
            ctx.input_mut(|input| input.events.push(event));
            if ends_frame {
                self.is_settling = true;
                break;
            }
        }
        None
    }

    fn command(&mut self, ctx: &Context, key: Key, held: Modifiers, is_repeat: bool) -> Option<Command> {
        let is_outside = ctx.memory(|memory| memory.focused().is_none()) && !Popup::is_any_open(ctx);
        let is_second = self.previous == Some(key) && !is_repeat;
        self.previous = (is_outside && !is_second).then_some(key);
        let command = commands::bound_to(|keys| match keys {
            Keys::Anywhere(modifiers, it) => it == key && held.matches_exact(modifiers),
            Keys::Outside(modifiers, it) => it == key && held.matches_exact(modifiers) && is_outside,
            Keys::Twice(it) => it == key && held.is_none() && is_outside && is_second,
        });
        // A plain text field has a history of its own.
        command.filter(|command| !(matches!(command, Command::Undo | Command::Redo) && ctx.text_edit_focused()))
    }
}

fn is_typed(event: &Event) -> bool {
    use Event::*;
    matches!(event, Key { .. } | ModifiersChanged(_) | Text(_) | Ime(_) | Copy | Cut | Paste(_))
}
