//! Tests of Bee's editor features, on a program of two files. A position is given as text with `$0` at the cursor.

use burin_ide_bee::Bee;
use burin_ide_core::*;

const SHAPES: &str = "\
trait .Shape:
  rule area() => (size ∈ R);
done;

rule .Square(side ∈ R) => (self ∈ Square <: Shape):
  new self.side := side;
  rule .area() => (size ∈ R):
    let size := self.side²;
  return;
  rule inner():
  return;
return;

-- Makes it larger.
rule .scale(size ∈ R, by: 2 ∈ Z) => (r ∈ R):
  require by > 0;
  let r := size * 2ᵇʸ;
return;
";

const MAIN: &str = "\
use shapes;

rule main:
  new tile := shapes.Square(2);
  new total := shapes.scale(tile.area(), by: 3);
  print abs(total) ≤ 1;
return;
";

fn project(main: &str) -> Database {
    let mut db = Database::new("/project", |_| None);
    db.set_text("shapes.bee", SHAPES);
    db.set_text("main.bee", main);
    db
}

fn at(db: &Database, marked: &str) -> FilePosition {
    let file = db.file("main.bee");
    let offset = file.text(db).find(&marked.replace("$0", "")).unwrap() + marked.find("$0").unwrap();
    FilePosition { file, offset: TextSize::new(offset as u32) }
}

fn line(db: &Database, FileRange { file, range }: FileRange) -> &str {
    let text = file.text(db);
    text.lines().nth(text[..range.start().into()].matches('\n').count()).unwrap().trim()
}

#[test]
fn hovers_give_types_contracts_and_meanings() {
    let db = project(MAIN);
    let hover = |marked| Bee.hover(&db, at(&db, marked), &<_>::default()).unwrap().markdown;
    assert_eq!(hover("(tot$0al)"), "```bee\ntotal ∈ R\n```");
    let rule = "```bee\n-- Makes it larger.\nrule .scale(size ∈ R, by: 2 ∈ Z) => (r ∈ R):\n  require by > 0;\n```";
    assert_eq!(hover("sc$0ale"), rule);
    assert!(hover("$0≤").contains("Type it with") && hover("a$0bs").contains("**"));
}

#[test]
fn definitions_and_references_cross_modules() {
    let db = project(MAIN);
    let definitions =
        |marked| Bee.definitions(&db, at(&db, marked)).into_iter().map(|it| line(&db, it)).collect::<Vec<_>>();
    assert_eq!(definitions("$0tile.area"), ["new tile := shapes.Square(2);"]);
    assert_eq!(definitions("$0area"), ["rule area() => (size ∈ R);", "rule .area() => (size ∈ R):"]);
    assert_eq!(definitions("$0shapes.Square"), ["trait .Shape:"]);
    assert_eq!(Bee.references(&db, at(&db, "$0Square"), &|| db.files()).len(), 3);
}

#[test]
fn rename_follows_named_arguments_and_superscripts_and_refuses_a_clash() {
    let db = project(MAIN);
    let rename = |marked, name| {
        let change = Bee.rename(&db, at(&db, marked), name, &|| db.files()).map_err(|it| it.message(&db))?;
        Ok::<String, String>(change.iter().map(|(file, edits)| Edit::apply(file.text(&db), edits)).collect())
    };
    assert_eq!(rename("$0by:", "k").unwrap(), [SHAPES, MAIN].concat().replace("by", "k").replace("ᵇʸ", "ᵏ"));
    assert_eq!(rename("$0area", "extent").unwrap(), [SHAPES, MAIN].concat().replace("area", "extent"));
    assert_eq!(
        rename("$0shapes.Square", "s").unwrap(),
        MAIN.replace("shapes.", "s.").replace("shapes;", "shapes as s;")
    );
    for (marked, name) in [("$0total", "tile"), ("$0total", "abs"), ("$0total", "if"), ("$0by:", "K"), ("$0abs", "x")] {
        assert!(rename(marked, name).is_err(), "{name}");
    }
}

#[test]
fn completion_knows_scopes_members_and_modules() {
    let labels = |typed: &str| {
        let db = project(&MAIN.replace("abs(total) ≤ 1;", typed));
        Bee.completions(&db, at(&db, &format!("print {typed}$0"))).into_iter().map(|it| it.label).collect::<Vec<_>>()
    };
    assert_eq!(labels("tile."), ["side", "area"]);
    assert_eq!(labels("shapes.s"), ["Shape", "Square", "scale"]);
    assert_eq!(labels("[1].le")[0], "length");
    assert_eq!(labels("to")[0], "total");
    assert_eq!(labels("")[..2], ["tile", "total"]);
    assert!(labels("\"to").is_empty());
}

#[test]
fn signature_help_marks_the_argument() {
    let active = |typed: &str| {
        let db = project(&MAIN.replace("abs(total) ≤ 1;", typed));
        let found = Bee.signatures(&db, at(&db, &format!("print {typed}$0")))?;
        Some(found.all[0].label[found.all[0].arguments[found.argument]].to_owned())
    };
    assert_eq!(active("shapes.scale(abs(1), ").unwrap(), "by: … ∈ Z");
    assert_eq!(active("shapes.scale(by: 1, size: ").unwrap(), "size ∈ R");
    assert_eq!(active("clamp(1, ").unwrap(), "low");
    assert_eq!(active("abs(1)"), None);
}

#[test]
fn the_outline_colours_and_hints_follow_the_meaning() {
    let db = project(MAIN);
    let (main, shapes) = (db.file("main.bee"), db.file("shapes.bee"));
    let names = |all: &[Symbol]| all.iter().map(|it| it.name.clone()).collect::<Vec<_>>();
    let symbols = Bee.symbols(&db, shapes);
    assert_eq!(
        [names(&symbols), names(&symbols[1].children)],
        [["Shape", "Square", "scale"], ["side", "area", "inner"]]
    );
    let whole = FileRange { file: main, range: TextRange::up_to(TextSize::of(MAIN)) };
    assert_eq!(Bee.hints(&db, whole).into_iter().map(|it| it.label).collect::<Vec<_>>(), ["∈ Square", "∈ R"]);
    assert!(Edit::apply(MAIN, &Bee.refactorings(&db, whole, &Vec::new)[0].edits).contains("new total ∈ R := "));
    let role = |word| Bee.highlights(&db, main).into_iter().find(|it| &MAIN[it.range] == word).unwrap().role;
    assert_eq!(["Square", "scale", "by", "new"].map(role), [Role::Type, Role::Function, Role::Argument, Role::Keyword]);
    assert_eq!(MAIN[Bee.folds(&db, main)[0].range].lines().count(), 4);
    assert_eq!(&MAIN[Bee.selections(&db, at(&db, "(tot$0al)"))[2]], "abs(total)");
}

#[test]
fn each_error_in_a_module_shows_at_its_use() {
    let mut db = project(MAIN);
    db.set_text("shapes.bee", SHAPES.replace("by > 0", "by").replace("size *", "sise *"));
    let found = Bee.diagnostics(&db, db.file("main.bee")).iter();
    let found: Vec<_> = found.map(|it| (it.code, &MAIN[it.range], it.message.split(':').next().unwrap())).collect();
    assert_eq!(found, [("E010", "shapes", "in shapes.bee, line 16"), ("E013", "shapes", "in shapes.bee, line 17")]);
}

#[test]
fn every_feature_answers_at_the_end_of_unfinished_code() {
    for (end, _) in SHAPES.char_indices().chain(MAIN.char_indices()) {
        for text in [SHAPES.get(..end), MAIN.get(..end)].into_iter().flatten() {
            let db = project(text);
            let at = FilePosition { file: db.file("main.bee"), offset: TextSize::of(text) };
            assert!(Bee.completions(&db, at).iter().all(|it| it.edit.range.end() == at.offset));
            assert!(Bee.selections(&db, at).windows(2).all(|it| it[1].contains_range(it[0])));
            assert!(Bee.symbols(&db, at.file).iter().all(|it| it.range.contains_range(it.name_range)));
            assert!(Bee.folds(&db, at.file).iter().all(|it| it.range.end() <= at.offset));
            _ = (Bee.hover(&db, at, &<_>::default()), Bee.signatures(&db, at), Bee.references(&db, at, &Vec::new));
        }
    }
}
