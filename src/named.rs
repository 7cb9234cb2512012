//! Settings that have a name on the command line.

/// Defines a public enum whose variants convert to and from their names.
macro_rules! named_enum {
    ($(#[$doc:meta])* pub enum $name:ident { $($(#[$about:meta])* $variant:ident = $text:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[derive(strum::Display, strum::EnumString, strum::IntoStaticStr)]
        #[strum(parse_err_ty = crate::Error, parse_err_fn = Self::unknown)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$about])* #[strum(serialize = $text)] $variant,)+
        }

        impl $name {
            /// Every choice. Later releases may add more.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The name that the command line, `Display` and `FromStr` use.
            pub fn name(self) -> &'static str {
                self.into()
            }

            fn unknown(text: &str) -> crate::Error {
                let known = [$($text),+].join(", ");
                crate::Error::Invalid(format!("`{text}` is not one of {known}"))
            }
        }
    };
}

pub(crate) use named_enum;

#[cfg(test)]
mod tests {
    use crate::Kernel;

    #[test]
    fn a_name_is_padded_and_parses_back_and_an_unknown_one_lists_the_choices() {
        for &kernel in Kernel::ALL {
            assert_eq!(format!("{kernel:>12}"), format!("{:>12}", kernel.name()));
            assert_eq!(kernel.name().parse::<Kernel>().unwrap(), kernel);
        }
        let message = "Auto".parse::<Kernel>().unwrap_err().to_string();
        assert!(message.contains("`Auto` is not one of auto, "), "{message}");
    }
}
