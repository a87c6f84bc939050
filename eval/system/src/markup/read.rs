//! Reading XML text into an element tree.

use burin_array::{Array, Context, Value, limits};
use burin_eval_core::{Error, Result, bail, error};
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::{check_name, element, is_character};
use crate::text;

pub fn read(cx: &Context, text: &str) -> Result<Value> {
    let text = text::unmarked(text);
    let mut reader = Reader::from_str(text);
    Tree::default().build(cx, &mut reader).map_err(|mut error| {
        let before = &text.as_bytes()[..text.len().min(reader.buffer_position() as usize)];
        let line = 1 + before.trim_ascii_end().iter().filter(|&&byte| byte == b'\n').count();
        if !error.kind.is_cancellation() {
            error.message += &format!(" (line {line} of the XML text)");
        }
        error
    })
}

#[derive(Default)]
struct Tree {
    /// The elements that have started but not ended, outermost first.
    open: Vec<Open>,
    /// The text since the last tag or comment.
    text: String,
    root: Option<Value>,
}

struct Open {
    tag: String,
    attributes: Array,
    children: Vec<Value>,
}

impl Tree {
    fn build(mut self, cx: &Context, reader: &mut Reader<&[u8]>) -> Result<Value> {
        reader.config_mut().expand_empty_elements = true;
        loop {
            cx.interrupt.check()?;
            match reader.read_event().map_err(malformed)? {
                Event::Text(text) => self.text += &text.xml10_content(),
                Event::CData(text) => self.text += &text.xml10_content(),
                Event::GeneralRef(reference) => self.text += &resolve(&reference)?,
                Event::Start(tag) => self.start(&tag)?,
                Event::End(_) => self.end()?,
                Event::Eof => break,
                _ => self.end_text()?,
            }
        }
        self.end_text()?;
        match self.open.last() {
            Some(open) => bail!(Domain, "the element <{}> isn't closed", open.tag),
            None => self.root.ok_or_else(|| error!(Domain, "there is no element")),
        }
    }

    fn start(&mut self, tag: &BytesStart) -> Result<()> {
        self.end_text()?;
        // Each element nests twice: as a record, and as a list of children.
        limits::check_depth(2 * self.open.len() + 2)?;
        let name = tag.name().0;
        check_name(name)?;
        if self.root.is_some() {
            bail!(Domain, "<{name}> follows the end of the root element");
        }
        let mut attributes = Vec::new();
        for attribute in tag.attributes() {
            let attribute = attribute.map_err(malformed)?;
            check_name(attribute.key.0)?;
            let content = attribute.normalized_value(XmlVersion::Explicit1_0).map_err(malformed)?;
            attributes.push((attribute.key.0, text::value(&content)?));
        }
        attributes.sort_by_key(|(name, _)| name.split(':').next() != Some("xmlns"));
        self.open.push(Open { tag: name.into(), attributes: Array::record(attributes)?, children: Vec::new() });
        Ok(())
    }

    fn end(&mut self) -> Result<()> {
        self.end_text()?;
        let Some(Open { tag, attributes, children }) = self.open.pop() else { return Ok(()) };
        let ended = element(&tag, Some(attributes.into()), text::list(children)?)?;
        match self.open.last_mut() {
            Some(parent) => parent.children.push(ended),
            None => self.root = Some(ended),
        }
        Ok(())
    }

    fn end_text(&mut self) -> Result<()> {
        let text = std::mem::take(&mut self.text);
        match self.open.last_mut() {
            _ if text.trim_ascii().is_empty() => {}
            Some(parent) => parent.children.push(text::value(&text)?),
            None => bail!(Domain, "the text {} is outside the root element", text::quoted(text.trim())),
        }
        Ok(())
    }
}

/// Entities that a document defines aren't expanded, so it can neither read files nor grow without bound.
fn resolve(reference: &BytesRef) -> Result<String> {
    let character = reference.resolve_char_ref().map_err(malformed)?.filter(|&it| is_character(it));
    let resolved = character.map(String::from).or_else(|| resolve_xml_entity(reference).map(String::from));
    resolved.ok_or_else(|| error!(Domain, "&{}; isn't one of XML's own entities or characters", &**reference))
}

fn malformed(why: impl std::error::Error) -> Error {
    // The parser's errors keep their details in their causes.
    error!(Domain, "{}", why.source().unwrap_or(&why))
}
