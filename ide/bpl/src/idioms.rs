//! The idioms in `idioms.toml`.

use std::sync::LazyLock;

use burin_ide_core::Idiom;

#[derive(serde::Deserialize)]
struct File {
    idiom: Vec<Idiom>,
}

pub static ALL: LazyLock<Vec<Idiom>> = LazyLock::new(|| {
    toml::from_str::<File>(include_str!("../idioms.toml")).expect("the tests have read the idioms").idiom
});
