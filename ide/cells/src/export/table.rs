//! A grid as HTML tables, one for each plane.

use std::rc::Rc;

use burin_eval_core::{Grid, Result};
use html_escape::encode_text;

use crate::view::{Opened, Page, View};

const MAX_COLUMNS: usize = 100;

/// Its first rows, with a line that says what is left out. All text is escaped.
pub fn table(grid: &Rc<dyn Grid>, most_rows: usize) -> Result<String> {
    let summary = grid.summary();
    let (mut html, mut rows_left) = (String::new(), most_rows);
    for plane in 0..summary.planes() {
        if rows_left == 0 {
            break;
        }
        let opened = Opened::new(View { plane, ..crate::ValueId(0).into() }, grid.clone())?;
        let page = opened.block(0..rows_left, 0..MAX_COLUMNS)?;
        rows_left -= page.rows.len();
        html += &plane_table(&page);
    }
    let left_out = [
        (summary.planes() * summary.rows() > most_rows).then(|| format!("the first {most_rows} rows")),
        (summary.columns() > MAX_COLUMNS).then(|| format!("the first {MAX_COLUMNS} columns")),
    ];
    let left_out = left_out.into_iter().flatten().collect::<Vec<_>>().join(" and ");
    let note = if left_out.is_empty() { left_out } else { format!(", of which {left_out}") };
    Ok(format!("<div class=\"grid\">{html}</div>\n<small>{}{note}</small>\n", encode_text(&summary.caption())))
}

fn plane_table(page: &Page) -> String {
    let heading = |at: usize, key: &Option<String>| match key {
        Some(key) => format!("<th>{}</th>", encode_text(key)),
        None => format!("<th class=\"position\">{at}</th>"),
    };
    let mut html = String::from("<table>");
    if !page.plane.is_empty() {
        html += &format!("<caption>{}</caption>", encode_text(&page.plane.join(", ")));
    }
    if page.summary.column_axis().is_some() {
        let headings: String = page.columns.iter().enumerate().map(|(at, key)| heading(at, key)).collect();
        html += &format!("<thead><tr><th></th>{headings}</tr></thead>");
    }
    html += "<tbody>\n";
    for ((at, key), items) in page.rows.iter().zip(&page.items) {
        html += &format!("<tr>{}", heading(*at, key));
        for item in items {
            html +=
                &format!("<td{}>{}</td>", if item.is_number { "" } else { " class=\"text\"" }, encode_text(&item.text));
        }
        html += "</tr>\n";
    }
    html + "</tbody></table>"
}
