//! The national layouts that Burin's are built on.
//!
//! A layout is four rows of 13, 12, 12 and 11 keys. A key lists what it types alone, with Shift, with AltGr (Option on
//! a Mac) and with both. `∅` is nothing, and `†` makes the next character a dead key. Of a Mac's Option characters,
//! only those that programs need and the currency signs are listed, which leaves room for the glyphs.

/// One country's keyboards, and what each system calls them.
pub struct Country {
    /// As XKB names it.
    pub code: &'static str,
    pub title: &'static str,
    pub pc: [&'static str; 4],
    pub mac: [&'static str; 4],
    /// Windows's name and number for the locale.
    pub locale: (&'static str, u16),
    /// Windows's `OEM_` codes for the keys that are neither letters nor digits, in order.
    pub oem_keys: &'static str,
}

pub const US: &Country = &COUNTRIES[0];

pub const COUNTRIES: [Country; 5] = [
    Country {
        code: "us",
        title: "US",
        pc: [
            r#"`~ 1! 2@ 3# 4$ 5% 6^ 7& 8* 9( 0) -_ =+"#,
            r#"qQ wW eE rR tT yY uU iI oO pP [{ ]}"#,
            r#"aA sS dD fF gG hH jJ kK lL ;: '" \|"#,
            r#"\| zZ xX cC vV bB nN mM ,< .> /?"#,
        ],
        // A Mac gives the key left of 1 on a US keyboard the code of the key left of Z on the others.
        mac: [
            r#"§± 1! 2@∅€ 3#£ 4$ 5% 6^ 7& 8* 9( 0) -_ =+"#,
            r#"qQ wW eE rR tT yY uU iI oO pP [{ ]}"#,
            r#"aA sS dD fF gG hH jJ kK lL ;: '" \|"#,
            r#"`~ zZ xX cC vV bB nN mM ,< .> /?"#,
        ],
        locale: ("en-US", 0x409),
        oem_keys: "3 MINUS PLUS 4 6 1 7 5 102 COMMA PERIOD 2",
    },
    Country {
        code: "gb",
        title: "UK",
        pc: [
            r#"`¬¦ 1! 2" 3£ 4$€ 5% 6^ 7& 8* 9( 0) -_ =+"#,
            r#"qQ wW eEéÉ rR tT yY uUúÚ iIíÍ oOóÓ pP [{ ]}"#,
            r#"aAáÁ sS dD fF gG hH jJ kK lL ;: '@ #~"#,
            r#"\| zZ xX cC vV bB nN mM ,< .> /?"#,
        ],
        mac: [
            r#"§± 1! 2@€ 3£# 4$ 5% 6^ 7& 8* 9( 0) -_ =+"#,
            r#"qQ wW eE rR tT yY uU iI oO pP [{ ]}"#,
            r#"aA sS dD fF gG hH jJ kK lL ;: '" \|"#,
            r#"`~ zZ xX cC vV bB nN mM ,< .> /?"#,
        ],
        locale: ("en-GB", 0x809),
        oem_keys: "8 MINUS PLUS 4 6 1 3 7 5 COMMA PERIOD 2",
    },
    Country {
        code: "de",
        title: "German",
        pc: [
            r#"†^° 1! 2"² 3§³ 4$ 5% 6& 7/{ 8([ 9)] 0=} ß?\ẞ †´†`"#,
            r#"qQ@ wW eE€ rR tT zZ uU iI oO pP üÜ +*~"#,
            r#"aA sS dD fF gG hH jJ kK lL öÖ äÄ #'"#,
            r#"<>| yY xX cC vV bB nN mMµ ,; .: -_"#,
        ],
        mac: [
            r#"†^° 1! 2" 3§ 4$∅£ 5%[ 6&] 7/|\ 8({ 9)} 0= ß? †´†`"#,
            r#"qQ wW eE€ rR tT zZ uU iI oO pP üÜ +*"#,
            r#"aA sS dD fF gG hH jJ kK lL@ öÖ äÄ #'"#,
            r#"<> yY xX cC vV bB nN†~ mM ,; .: -_"#,
        ],
        locale: ("de-DE", 0x407),
        oem_keys: "5 4 6 1 PLUS 3 7 2 102 COMMA PERIOD MINUS",
    },
    Country {
        code: "fr",
        title: "French",
        pc: [
            r#"² &1 é2†~ "3# '4{ (5[ -6| è7†` _8\ ç9^ à0@ )°] =+}"#,
            r#"aA zZ eE€ rR tT yY uU iI oO pP †^†¨ $£¤"#,
            r#"qQ sS dD fF gG hH jJ kK lL mM ù% *µ"#,
            r#"<> wW xX cC vV bB nN ,? ;. :/ !§"#,
        ],
        mac: [
            r#"@# &1 é2 "3 '4 (5{[ §6 è7 !8 ç9 à0 )°}] -_"#,
            r#"aA zZ eE rR tT yY uU iI oO pP †^†¨ $*€"#,
            r#"qQ sS dD fF gG hH jJ kK lL∅| mM ù% †`£"#,
            r#"<> wW xX cC vV bB nN†~ ,? ;. :/∅\ =+"#,
        ],
        locale: ("fr-FR", 0x40c),
        oem_keys: "7 4 PLUS 6 1 3 5 102 COMMA PERIOD 2 8",
    },
    Country {
        code: "es",
        title: "Spanish",
        pc: [
            r#"ºª\ 1!| 2"@ 3·# 4$†~ 5%€ 6&¬ 7/ 8( 9) 0= '? ¡¿"#,
            r#"qQ wW eE€ rR tT yY uU iI oO pP †`†^[ +*]"#,
            r#"aA sS dD fF gG hH jJ kK lL ñÑ †´†¨{ çÇ}"#,
            r#"<> zZ xX cC vV bB nN mM ,; .: -_"#,
        ],
        mac: [
            r#"ºª\ 1!| 2"@ 3·# 4$∅£ 5% 6&¬ 7/ 8( 9) 0= '? ¡¿"#,
            r#"qQ wW eE€ rR tT yY uU iI oO pP †`†^[ +*]"#,
            r#"aA sS dD fF gG hH jJ kK lL ñÑ†~ †´†¨{ çÇ}"#,
            r#"<> zZ xX cC vV bB nN mM ,; .: -_"#,
        ],
        locale: ("es-ES", 0xc0a),
        oem_keys: "5 4 6 1 PLUS 3 7 2 102 COMMA PERIOD MINUS",
    },
];

/// Each dead accent, the letters that take it, and what they become.
pub const ACCENTS: [(char, &str, &str); 5] = [
    ('`', "aeiouAEIOU", "àèìòùÀÈÌÒÙ"),
    ('´', "aeiouyAEIOUY", "áéíóúýÁÉÍÓÚÝ"),
    ('^', "aeiouAEIOU", "âêîôûÂÊÎÔÛ"),
    ('¨', "aeiouyAEIOU", "äëïöüÿÄËÏÖÜ"),
    ('~', "anoANO", "ãñõÃÑÕ"),
];
