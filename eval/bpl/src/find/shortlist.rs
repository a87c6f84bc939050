//! Choosing the answers that are worth showing. One small example fits many functions, and most only by chance.

use burin_eval_core::Found;

/// How many glyphs longer than the shortest an answer may be, and how much dearer than the cheapest.
const SLACK: usize = 2;

const MAX_TRAINS: usize = 6;
const MAX_IDIOMS: usize = 3;

/// The best of the trains, which come with their costs, and of the idioms, shortest first.
pub fn choose(mut trains: Vec<(Found, usize)>, mut idioms: Vec<Found>) -> Vec<Found> {
    trains.sort_by_key(|(found, cost)| (length(found), *cost));
    let shortest = trains.first().map_or(0, |(found, _)| length(found));
    let cheapest = trains.iter().map(|(_, cost)| *cost).min().unwrap_or(0);
    let mut chosen: Vec<Found> = Vec::new();
    for (found, cost) in trains {
        let is_close = length(&found) == shortest || (length(&found) <= shortest + SLACK && cost <= cheapest + SLACK);
        if is_close && chosen.len() < MAX_TRAINS && !chosen.iter().any(|shorter| is_padded(&found, shorter)) {
            chosen.push(found);
        }
    }
    let known: Vec<_> = idioms.iter().filter(|it| length(it) > 1).map(|it| it.function.clone()).collect();
    idioms.retain(|idiom| !chosen.iter().any(|it| it.function == idiom.function));
    idioms.sort_by_key(length);
    chosen.extend(idioms.into_iter().take(MAX_IDIOMS));
    chosen.sort_by_key(|it| (length(it), !known.contains(&it.function)));
    chosen
}

/// Whether one answer is only another with more glyphs among its own.
fn is_padded(longer: &Found, shorter: &Found) -> bool {
    let mut rest = glyphs(longer);
    glyphs(shorter).all(|glyph| rest.any(|it| it == glyph))
}

fn length(found: &Found) -> usize {
    glyphs(found).count()
}

/// What there is to read. Brackets, quotes and a number's sign don't count, and `⁻¹` is one mark.
fn glyphs(found: &Found) -> impl Iterator<Item = char> {
    found.function.chars().filter(|&it| !"()' ¯⁻•".contains(it))
}
