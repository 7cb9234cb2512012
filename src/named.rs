//! Settings that have a name on the command line.

/// Defines a public enum whose variants convert to and from their names.
macro_rules! named_enum {
    ($(#[$doc:meta])* pub enum $name:ident { $($(#[$about:meta])* $variant:ident = $text:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$about])* $variant,)+
        }

        impl $name {
            /// Every choice. Later releases may add more.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The name that the command line, `Display` and `FromStr` use.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)+
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::error::Error;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                Self::ALL.iter().copied().find(|choice| choice.name() == text).ok_or_else(|| {
                    let known = [$($text),+].join(", ");
                    Self::Err::Invalid(format!("`{text}` is not one of {known}"))
                })
            }
        }
    };
}

pub(crate) use named_enum;
