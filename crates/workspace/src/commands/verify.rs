//! `verify`. A finding in a file that may not be shown keeps its rule and its place.

use crate::Verification;
use crate::args::Args;
use crate::embedded::{Context, Output};
use crate::failure::{Failure, Result};

pub(super) fn run(cx: &Context<'_>, args: Args<'_>) -> Result<Output> {
    let (base, guard) = (args.text("base")?, cx.guard);
    guard.check_disk()?;
    let Verification { has_errors, quoted, text } =
        cx.site.analysis.verify(base.as_deref(), args.is_on("staged")?).map_err(Failure)?;
    let readable = guard.quotable(quoted)?;
    let text = text(&|path| readable.contains(path));
    if has_errors { Err(Failure(text)) } else { Ok(text.into()) }
}
