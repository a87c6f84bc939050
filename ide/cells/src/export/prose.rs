//! Markdown as HTML that loads nothing and runs nothing.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use pulldown_cmark::{CowStr, Event, HeadingLevel, Options, Parser, Tag, TagEnd, html};

const PICTURES: [(&str, &str); 5] =
    [("png", "png"), ("jpg", "jpeg"), ("jpeg", "jpeg"), ("gif", "gif"), ("svg", "svg+xml")];

fn parse(markdown: &str) -> Parser<'_> {
    Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS)
}

/// HTML in the text stays text. A picture in `folder` is embedded, and any other becomes a link.
pub fn to_html(markdown: &str, folder: &Path) -> String {
    // How each link or picture that is open must end.
    let mut ends = Vec::new();
    let events = parse(markdown).filter_map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Some(Event::Text(text)),
        Event::Start(Tag::HtmlBlock) => Some(Event::Start(Tag::Paragraph)),
        Event::End(TagEnd::HtmlBlock) => Some(Event::End(TagEnd::Paragraph)),
        Event::Start(tag @ (Tag::Link { .. } | Tag::Image { .. })) => {
            let tag = contained(tag, folder);
            ends.push(tag.as_ref().map(Tag::to_end));
            tag.map(Event::Start)
        }
        Event::End(TagEnd::Link | TagEnd::Image) => ends.pop().flatten().map(Event::End),
        other => Some(other),
    });
    let mut out = String::new();
    html::push_html(&mut out, events);
    out
}

/// The text of the first top-level heading.
pub fn title(markdown: &str) -> Option<String> {
    let mut events = parse(markdown);
    events.find(|event| matches!(event, Event::Start(Tag::Heading { level: HeadingLevel::H1, .. })))?;
    let inside = events.take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))));
    Some(
        inside
            .filter_map(
                |it| if let Event::Text(text) | Event::Code(text) = it { Some(text.into_string()) } else { None },
            )
            .collect(),
    )
}

fn contained<'a>(tag: Tag<'a>, folder: &Path) -> Option<Tag<'a>> {
    let is_picture = matches!(tag, Tag::Image { .. });
    let (Tag::Link { link_type, dest_url, title, id } | Tag::Image { link_type, dest_url, title, id }) = tag else {
        return None;
    };
    if let Some(dest_url) = embedded(&dest_url, folder).filter(|_| is_picture) {
        return Some(Tag::Image { link_type, dest_url, title, id });
    }
    let scheme = dest_url.split_once(':').map(|it| it.0.to_lowercase()).filter(|it| !it.contains(['/', '#', '?']));
    let is_safe = scheme.is_none_or(|it| ["http", "https", "mailto"].contains(&&*it));
    is_safe.then_some(Tag::Link { link_type, dest_url, title, id })
}

fn embedded(address: &str, folder: &Path) -> Option<CowStr<'static>> {
    let path = folder.join(address);
    let (_, format) = PICTURES.iter().find(|it| path.extension().is_some_and(|ext| ext.eq_ignore_ascii_case(it.0)))?;
    let bytes = path.is_file().then(|| std::fs::read(&path).ok())??;
    Some(format!("data:image/{format};base64,{}", BASE64_STANDARD.encode(bytes)).into())
}
