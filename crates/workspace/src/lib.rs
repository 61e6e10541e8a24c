//! RepoPrompt's command language, run natively.
