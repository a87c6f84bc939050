//! Assembles the font. The drawings go after DejaVu's glyphs, which keep their numbers and their hinting.

use std::collections::BTreeMap;
use std::error::Error;

use burin_glyphs::Manifest;
use write_fonts::from_obj::ToOwnedTable;
use write_fonts::read::{FontRef, TableProvider, tables::glyf::Glyph};
use write_fonts::tables::cmap::Cmap;
use write_fonts::tables::glyf::SimpleGlyph;
use write_fonts::tables::hhea::Hhea;
use write_fonts::tables::hmtx::{Hmtx, LongMetric};
use write_fonts::tables::loca::Loca;
use write_fonts::tables::maxp::Maxp;
use write_fonts::tables::name::{Name, NameRecord};
use write_fonts::tables::post::Post;
use write_fonts::types::{GlyphId, NameId, Tag, Version16Dot16};
use write_fonts::{FontBuilder, dump_table};

use crate::FAMILY;
use crate::drawings::{self, Outline};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

pub struct Font {
    pub bytes: Vec<u8>,
    pub licence: String,
}

pub fn build(manifest: &Manifest) -> Result<Font> {
    let base = FontRef::new(dejavu::sans_mono::regular())?;
    let mut glyphs = Glyphs::read(&base)?;
    for (character, outline) in drawings::all(|character| borrow(&base, character))? {
        glyphs.add(character, outline)?;
    }
    if let Some(missing) = manifest.characters.iter().find(|it| !glyphs.numbers.contains_key(&it.glyph)) {
        return Err(format!("DejaVu Sans Mono has no `{}`, so draw it in fonts/src/drawings.rs", missing.glyph).into());
    }
    let licence = format!(
        "{FAMILY} is derived from DejaVu Sans Mono 2.37. Burin's changes are in the public domain.\n\n{}\n",
        name(&base, NameId::LICENSE_DESCRIPTION)?
    );
    let mut builder = FontBuilder::new();
    builder.add_table(&names(&base, &licence)?)?;
    glyphs.write(&base, &mut builder)?;
    Ok(Font { bytes: builder.copy_missing_tables(base).build(), licence })
}

/// Everything that the font holds for each glyph.
struct Glyphs {
    numbers: BTreeMap<char, GlyphId>,
    outlines: Vec<u8>,
    /// Where each outline starts, and then where the last one ends.
    offsets: Vec<u32>,
    bearings: Vec<i16>,
}

impl Glyphs {
    fn read(base: &FontRef) -> Result<Self> {
        let (count, loca, metrics) = (base.maxp()?.num_glyphs(), base.loca(None)?, base.hmtx()?);
        let (.., mapping) = base.cmap()?.best_subtable().ok_or("it has no character map")?;
        let numbers = mapping.iter().filter(|&(_, number)| number != GlyphId::NOTDEF);
        Ok(Self {
            numbers: numbers.filter_map(|(code, number)| Some((char::from_u32(code)?, number))).collect(),
            outlines: base.glyf()?.offset_data().as_bytes().to_vec(),
            offsets: (0..=count).filter_map(|index| loca.get_raw(index.into())).collect(),
            bearings: (0..count).filter_map(|index| metrics.side_bearing(index.into())).collect(),
        })
    }

    fn add(&mut self, character: char, outline: Outline) -> Result<()> {
        let mut glyph = SimpleGlyph { contours: outline.into_iter().map(Into::into).collect(), ..Default::default() };
        glyph.recompute_bounding_box();
        self.numbers.insert(character, GlyphId::new(self.bearings.len().try_into()?));
        self.outlines.extend(dump_table(&glyph)?);
        self.offsets.push(self.outlines.len().try_into()?);
        self.bearings.push(glyph.bbox.x_min);
        Ok(())
    }

    fn write(self, base: &FontRef, builder: &mut FontBuilder) -> Result<()> {
        let maxp = Maxp { num_glyphs: self.bearings.len().try_into()?, ..base.maxp()?.to_owned_table() };
        // One full entry gives every glyph the same advance, which is how some programs recognise a fixed pitch.
        let hhea = Hhea { number_of_h_metrics: 1, ..base.hhea()?.to_owned_table() };
        let first = LongMetric::new(hhea.advance_width_max.to_u16(), self.bearings[0]);
        // This version has no names for glyphs, so the new ones need none.
        let mut post: Post = base.post()?.to_owned_table();
        (post.version, post.num_glyphs) = (Version16Dot16::VERSION_3_0, None);
        (post.glyph_name_index, post.string_data) = (None, None);
        builder
            .add_table(&Cmap::from_mappings(self.numbers)?)?
            .add_table(&Hmtx::new(vec![first], self.bearings[1..].to_vec()))?
            .add_table(&Loca::new(self.offsets))?
            .add_table(&maxp)?
            .add_table(&hhea)?
            .add_table(&post)?
            .add_raw(Tag::new(b"glyf"), self.outlines);
        Ok(())
    }
}

fn borrow(base: &FontRef, character: char) -> Result<Outline> {
    let number = base.cmap()?.map_codepoint(character).unwrap_or_default();
    let found = base.loca(None)?.get(number, &base.glyf()?).and_then(|it| it.into_glyph());
    let Some(Glyph::Simple(glyph)) = found else {
        return Err(format!("DejaVu's `{character}` isn't a plain outline").into());
    };
    let glyph: SimpleGlyph = glyph.to_owned_table();
    Ok(glyph.contours.into_iter().map(Into::into).collect())
}

/// The licence allows changes only under a new name.
fn names(base: &FontRef, licence: &str) -> Result<Name> {
    let names = [
        (NameId::COPYRIGHT_NOTICE, name(base, NameId::COPYRIGHT_NOTICE)?),
        (NameId::FAMILY_NAME, FAMILY.into()),
        (NameId::SUBFAMILY_NAME, "Regular".into()),
        (NameId::UNIQUE_ID, format!("{FAMILY} {}", env!("CARGO_PKG_VERSION"))),
        (NameId::FULL_NAME, FAMILY.into()),
        (NameId::VERSION_STRING, name(base, NameId::VERSION_STRING)?),
        (NameId::POSTSCRIPT_NAME, FAMILY.replace(' ', "")),
        (NameId::LICENSE_DESCRIPTION, licence.into()),
    ];
    let (windows, unicode, us_english) = (3, 1, 0x409);
    Ok(Name::new(names.map(|(id, text)| NameRecord::new(windows, unicode, us_english, id, text.into())).into()))
}

fn name(base: &FontRef, id: NameId) -> Result<String> {
    let table = base.name()?;
    let record = table.name_record().iter().find(|it| it.name_id() == id && it.is_unicode());
    Ok(record.ok_or_else(|| format!("DejaVu has no {id}"))?.string(table.string_data())?.to_string())
}
