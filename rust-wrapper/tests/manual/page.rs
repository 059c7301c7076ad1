//! What a Markdown page points at, and what can be pointed at in it.

use pulldown_cmark::{BrokenLink, Event, Options, Parser, Tag, TagEnd};

#[derive(Default)]
pub struct Page {
    /// The targets of its links and images, other than web addresses.
    pub links: Vec<String>,
    /// The anchors that git hosts give its headings.
    pub anchors: Vec<String>,
    /// Its spans of inline code.
    pub code: Vec<String>,
}

impl Page {
    pub fn parse(text: &str) -> Self {
        // `[text][label]` with no definition of the label counts as a link to nowhere.
        let undefined = |link: BrokenLink<'_>| {
            let explicit = link.link_type == pulldown_cmark::LinkType::Reference;
            explicit.then(|| (format!("[{}]", link.reference).into(), "".into()))
        };
        let events =
            Parser::new_with_broken_link_callback(text, Options::ENABLE_TABLES, Some(undefined));
        let (mut page, mut words) = (Self::default(), String::new());
        for event in events {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. })
                    if !dest_url.starts_with("https://") =>
                {
                    page.links.push(dest_url.into_string());
                }
                Event::Start(Tag::Heading { .. }) => words.clear(),
                Event::End(TagEnd::Heading(_)) => page.anchors.push(anchor(&words)),
                Event::Text(text) => words += &text,
                Event::Code(code) => {
                    words += &code;
                    page.code.push(code.into_string());
                }
                _ => {}
            }
        }
        page
    }
}

fn anchor(heading: &str) -> String {
    let mut anchor = heading.to_lowercase().replace(' ', "-");
    anchor.retain(|c| c.is_alphanumeric() || "-_".contains(c));
    anchor
}
