//! Which model is asked. Code goes only to one that the user has chosen in some way.

use itertools::Itertools;
use sextant_syntax::printable;

use crate::failure::{Result, failure};
use crate::protocol::{ModelInfo, ModelOffer};

/// The default model, and then the others that a command may name.
pub(super) fn allowed<'o>(
    offer: &'o ModelOffer,
    preferred: Option<&str>,
) -> Result<Vec<&'o ModelInfo>> {
    let named = |name: &str| offer.available.iter().find(|model| model.name == name);
    let preferred = preferred.map(|name| named(name).ok_or_else(|| unknown_setting(offer, name)));
    let others = offer.session.iter().chain(&offer.shortlist).filter_map(|name| named(name));
    Ok(preferred.transpose()?.into_iter().chain(others).unique_by(|it| &it.name).collect())
}

fn unknown_setting(offer: &ModelOffer, name: &str) -> crate::failure::Failure {
    let names = offer.available.iter().map(|model| &model.name);
    let nearest = names.min_by_key(|known| strsim::levenshtein(known, name));
    failure!(
        "the `oracleModel` setting names `{}`, which Pi does not know or has no key for. It takes \
         PROVIDER/ID{}; `pi --list-models` lists them",
        printable(name),
        nearest.map(|it| format!(", such as `{}`", printable(it))).unwrap_or_default(),
    )
}

pub(super) fn choose<'o>(
    offer: &'o ModelOffer,
    preferred: Option<&str>,
    asked: Option<&str>,
) -> Result<&'o ModelInfo> {
    let allowed = allowed(offer, preferred)?;
    let Some(asked) = asked else {
        let none = || failure!("Pi has no model to ask; choose one with /model");
        return allowed.first().copied().ok_or_else(none);
    };
    let has_id = |model: &&&ModelInfo| model.name.split_once('/').is_some_and(|it| it.1 == asked);
    let found = allowed.iter().find(|it| it.name == asked).or_else(|| allowed.iter().find(has_id));
    found.copied().ok_or_else(|| {
        let names = allowed.iter().map(|model| printable(&model.name)).join(", ");
        failure!("`{}` is not a model that may be asked; those are: {names}", printable(asked))
    })
}
