//! Where a stored count of a user's model comes from: its source, and for a `.mzn` model the FlatZinc that is counted.

use std::sync::Arc;

use super::digest;
use super::earlier::{Match, Sought};
use super::record::{Flattening, Record};
use crate::minizinc::{Error, Invocation, Purpose, Wishes, flatten};

/// What opening a model has to know if its count is to be stored.
pub(crate) struct Storing {
    pub up_to_symmetry: bool,
    /// The checkpoint that may be resumed.
    pub saved: Option<Record>,
}

pub(crate) struct Origin {
    pub(super) fingerprint: String,
    /// A `.fzn` model has none, since it is its own source.
    pub(super) flattening: Option<Flattening>,
    /// The checkpoint, if it is of this model and of version 1 or 2.
    pub(super) earlier: Option<Match>,
}

impl Storing {
    /// The origin of a `.fzn` model.
    pub fn of_flatzinc(&self, text: &str) -> Origin {
        let identity = ("flatzinc", digest::of_flatzinc(text), self.up_to_symmetry);
        let earlier = self.sought().and_then(|sought| sought.in_flatzinc(text));
        Origin { fingerprint: digest::of_json(&identity), flattening: None, earlier }
    }

    /// The origin of a `.mzn` model, and the FlatZinc to count. That is the one which the checkpoint keeps, if it is
    /// of the same source. Only otherwise is the model flattened.
    pub fn of_minizinc(
        self,
        invocation: &mut Invocation<'_>,
    ) -> Result<(Origin, Arc<String>), Error> {
        let mut items = Vec::new();
        invocation.for_each_item(|item| items.push(digest::of_text(item)));
        items.sort_unstable();
        let fingerprint = digest::of_json(&("minizinc", items, self.up_to_symmetry));

        let sought = self.sought();
        let kept = self.saved.filter(|saved| saved.fingerprint == fingerprint);
        if let Some(flattening) = kept.and_then(|saved| saved.flatzinc)
            && let Some(text) = flattening.text
            && digest_of(&text, invocation)? == flattening.digest
        {
            let flattening = Flattening { text: Some(Arc::clone(&text)), ..flattening };
            return Ok((Origin { fingerprint, flattening: Some(flattening), earlier: None }, text));
        }

        let current =
            flatten(invocation, &Wishes { purpose: Purpose::Count, ..Wishes::default() })?.text;
        let (text, earlier) = match sought {
            Some(sought) => sought.in_minizinc(invocation, current)?,
            None => (current, None),
        };
        let text = Arc::new(text);
        let digest = digest_of(&text, invocation)?;
        let flattening = Flattening { digest, text: Some(Arc::clone(&text)) };
        Ok((Origin { fingerprint, flattening: Some(flattening), earlier }, text))
    }

    fn sought(&self) -> Option<Sought> {
        Sought::new(self.saved.as_ref()?, self.up_to_symmetry)
    }
}

fn digest_of(text: &Arc<String>, invocation: &Invocation<'_>) -> Result<String, Error> {
    let text = Arc::clone(text);
    invocation.wait_for(move || digest::of_flatzinc(&text))
}
