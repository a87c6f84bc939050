//! Writing an element tree as XML or as HTML. Text is escaped, so it reads back as the same text.

use burin_array::{Context, Kind, Value};
use burin_eval_core::{Result, bail};

use super::check_name;
use crate::records::{self, field};
use crate::text;

/// The elements that HTML gives no end tag.
const VOID: [&str; 13] =
    ["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"];

/// `•xml⁻¹`
pub fn write(cx: &Context, y: &Value) -> Result<Value> {
    let mut writer = Writer { cx, is_html: false, out: String::new() };
    writer.children(y, false)?;
    text::value(&writer.out)
}

pub(crate) fn html(cx: &Context, y: &Value) -> Result<String> {
    let mut writer = Writer { cx, is_html: true, out: String::new() };
    writer.children(y, false)?;
    Ok(writer.out)
}

struct Writer<'a> {
    cx: &'a Context,
    is_html: bool,
    out: String,
}

impl Writer<'_> {
    /// Text, an element, or an array of those. Inside a script or a style, browsers take text `raw`.
    fn children(&mut self, y: &Value, raw: bool) -> Result<()> {
        self.cx.interrupt.check()?;
        if let Some(tag) = field(y, "tag") {
            self.element(&tag.text("an element's tag")?, y, raw)
        } else if y.kind() == Kind::Char {
            let content = checked(y)?;
            text::push(&mut self.out, &if raw { content } else { escape(&content, false) })
        } else if y.is_atom() {
            Err(y.unsuitable("each child", "text or an element").with_hint("⍕ turns a number into text"))
        } else {
            y.items().try_for_each(|child| self.children(&child, raw))
        }
    }

    fn element(&mut self, tag: &str, element: &Value, raw: bool) -> Result<()> {
        check_name(tag)?;
        let [Some(attributes), Some(children)] = ["attrs", "children"].map(|key| field(element, key)) else {
            bail!(Domain, "the element <{tag}> needs both \"attrs\" and \"children\"");
        };
        text::push(&mut self.out, &format!("<{tag}"))?;
        for (name, content) in records::entries(&attributes, &format!("the attributes of <{tag}>"))? {
            check_name(&name)?;
            text::push(&mut self.out, &format!(" {name}=\"{}\"", escape(&attribute(&name, &content)?, true)))?;
        }
        let is_one_of = |tags: &[&str]| self.is_html && tags.iter().any(|it| it.eq_ignore_ascii_case(tag));
        if children.size() == 0 && (!self.is_html || is_one_of(&VOID)) {
            return text::push(&mut self.out, "/>");
        }
        let (starts_raw, start) = (!raw && is_one_of(&["script", "style"]), self.out.len() + 1);
        text::push(&mut self.out, ">")?;
        self.children(&children, raw || starts_raw)?;
        if starts_raw {
            // An end tag could be spread over several children, so their text is made safe as a whole.
            let content = raw_text(&self.out.split_off(start));
            text::push(&mut self.out, &content)?;
        }
        text::push(&mut self.out, &format!("</{tag}>"))
    }
}

fn attribute(name: &str, content: &Value) -> Result<String> {
    let unsuitable = || content.unsuitable(&format!("the attribute {name}"), "text or finite numbers");
    let number = |item: Value| match item {
        Value::Int(whole, _) => Ok(whole.to_string()),
        _ => item.as_real().filter(|it| it.is_finite()).map(|it| it.to_string()).ok_or_else(unsuitable),
    };
    match content.kind() {
        _ if content.rank() > 1 => Err(unsuitable()),
        Kind::Char => checked(content),
        _ => Ok(content.items().map(number).collect::<Result<Vec<_>>>()?.join(" ")),
    }
}

/// The characters of an array, if XML can hold them all.
fn checked(characters: &Value) -> Result<String> {
    let content = String::from_iter(characters.to_array()?.as_slice::<char>().unwrap_or_default());
    match content.chars().find(|&it| !is_character(it)) {
        Some(refused) => bail!(Domain, "XML can't hold the character U+{:04X}", u32::from(refused)),
        None => Ok(content),
    }
}

/// Whether XML has any way to write the character.
pub(crate) fn is_character(character: char) -> bool {
    matches!(character, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..)
}

/// A reader turns a bare CR into LF, and in an attribute it turns each tab or line ending into a space.
pub(crate) fn escape(text: &str, in_attribute: bool) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '"' => escaped += "&quot;",
            '\r' => escaped += "&#13;",
            '\n' if in_attribute => escaped += "&#10;",
            '\t' if in_attribute => escaped += "&#9;",
            _ => escaped.push(character),
        }
    }
    escaped
}

/// A script or a style that can't end its own element. In the strings of both, the added backslash means nothing.
pub(crate) fn raw_text(text: &str) -> String {
    text.replace("</", "<\\/").replace("<!--", "<\\!--")
}
