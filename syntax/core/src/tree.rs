//! Macros that define a language's kinds of syntax, and the typed views of its tree.

/// Defines `SyntaxKind`, the tag that ties rowan's trees to it, and the types of those trees.
#[macro_export]
macro_rules! kinds {
    (for $language:ident; $($(#[$doc:meta])* $kind:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum SyntaxKind { $($(#[$doc])* $kind,)* }

        /// The tag that ties rowan's trees to [`SyntaxKind`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $language {}

        impl rowan::Language for $language {
            type Kind = SyntaxKind;

            fn kind_from_raw(raw: rowan::SyntaxKind) -> SyntaxKind {
                const ALL: &[SyntaxKind] = &[$(SyntaxKind::$kind,)*];
                ALL[usize::from(raw.0)]
            }

            fn kind_to_raw(kind: SyntaxKind) -> rowan::SyntaxKind {
                kind.into()
            }
        }

        impl From<SyntaxKind> for rowan::SyntaxKind {
            fn from(kind: SyntaxKind) -> Self {
                Self(kind as u16)
            }
        }

        pub type SyntaxNode = rowan::SyntaxNode<$language>;
        pub type SyntaxToken = rowan::SyntaxToken<$language>;
        pub type SyntaxElement = rowan::SyntaxElement<$language>;
    };
}

/// Defines a view of each of these kinds of node, and with `enum`, one that is any of them.
#[macro_export]
macro_rules! nodes {
    (for $language:ident; enum $any:ident: $($name:ident)*) => {
        $crate::nodes!(for $language; $($name)*);

        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub enum $any { $($name($name),)* }

        impl rowan::ast::AstNode for $any {
            type Language = $language;

            fn can_cast(kind: SyntaxKind) -> bool {
                matches!(kind, $(SyntaxKind::$name)|*)
            }

            fn cast(node: SyntaxNode) -> Option<Self> {
                match node.kind() {
                    $(SyntaxKind::$name => Some(Self::$name($name(node))),)*
                    _ => None,
                }
            }

            fn syntax(&self) -> &SyntaxNode {
                match self { $(Self::$name(it) => &it.0,)* }
            }
        }

        impl $any {
            pub fn range(&self) -> $crate::TextRange {
                rowan::ast::AstNode::syntax(self).text_range()
            }
        }
    };
    (for $language:ident; $($name:ident)*) => {$(
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub struct $name(pub(crate) SyntaxNode);

        impl rowan::ast::AstNode for $name {
            type Language = $language;

            fn can_cast(kind: SyntaxKind) -> bool {
                kind == SyntaxKind::$name
            }

            fn cast(node: SyntaxNode) -> Option<Self> {
                Self::can_cast(node.kind()).then_some(Self(node))
            }

            fn syntax(&self) -> &SyntaxNode {
                &self.0
            }
        }

        impl $name {
            pub fn range(&self) -> $crate::TextRange {
                self.0.text_range()
            }
        }
    )*};
}

/// Defines methods that give a node's first `Child`, every `[Child]`, its `(Child, nth)`, or its first `{ Token }`.
#[macro_export]
macro_rules! children {
    ($($parent:ident . $method:ident -> $child:tt;)*) => {$(impl $parent { $crate::children!(@ $method $child); })*};
    (@ $method:ident [$child:ident]) => {
        pub fn $method(&self) -> rowan::ast::AstChildren<$child> {
            rowan::ast::support::children(&self.0)
        }
    };
    (@ $method:ident ($child:ident, $nth:literal)) => {
        pub fn $method(&self) -> Option<$child> {
            rowan::ast::support::children(&self.0).nth($nth)
        }
    };
    (@ $method:ident { $($kind:ident)|* }) => {
        pub fn $method(&self) -> Option<SyntaxToken> {
            let mut tokens = self.0.children_with_tokens().filter_map(SyntaxElement::into_token);
            tokens.find(|it| matches!(it.kind(), $(SyntaxKind::$kind)|*))
        }
    };
    (@ $method:ident $child:ident) => {
        pub fn $method(&self) -> Option<$child> {
            rowan::ast::support::child(&self.0)
        }
    };
}
