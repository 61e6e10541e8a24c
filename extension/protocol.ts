// Generated from the engine's types. To update it:
//   UPDATE_PROTOCOL=1 cargo test -p sextant-engine protocol

/**
 * What the cache holds, or held until it was cleared.
 */
export type CacheReport = {
/**
 * The cache folder.
 */
folder: string,
/**
 * One for each repository, or folder outside a repository.
 */
indexes: Array<CachedIndex>,
/**
 * They have just been deleted.
 */
cleared: boolean, };

/**
 * The stored index of one project.
 */
export type CachedIndex = {
/**
 * What it is the index of.
 */
origin: string,
/**
 * Its size on disk.
 */
bytes: number, };

/**
 * The state of one part.
 */
export type Check = {
/**
 * The part.
 */
name: string,
/**
 * What was found.
 */
detail: string,
/**
 * What to do about it; null if nothing is wrong.
 */
remedy: string | null, };

/**
 * A prompt, and what is known of the conversation around it.
 */
export type CompileRequest = {
/**
 * The question or task, as the user wrote it.
 */
prompt: string,
/**
 * The most characters of context to return. The default is 6000.
 */
budget?: number,
/**
 * Also say why each file was chosen.
 */
explain?: boolean,
/**
 * The files just read or edited, newest first: absolute, or from the working folder.
 */
recentFiles?: Array<string>,
/**
 * The `keys` of earlier answers that are still in view, whose contents are not sent again.
 */
seen?: Array<string>, };

/**
 * The context for a prompt.
 */
export type CompileResponse = {
/**
 * Whether there is anything worth giving to the model.
 */
inject: boolean,
/**
 * What the prompt was taken to ask for.
 */
procedure: Procedure,
/**
 * Exactly what the model receives; empty unless `inject`.
 */
text: string,
/**
 * The files that best fit the prompt, best first.
 */
files: Array<RankedFile>,
/**
 * The files that `text` quotes or lists, in order.
 */
shown: Array<string>,
/**
 * Stand for what `text` says, in a later request's `seen`.
 */
keys: Array<string>,
/**
 * The index was still being built, so the answer may lack something.
 */
partial: boolean,
/**
 * How the prompt was read and why each file was chosen, for people. Only with `explain`.
 */
explanation?: string, };

/**
 * One definition.
 */
export type DefinitionSite = {
/**
 * Its file's path from the root.
 */
path: string,
/**
 * The line of its name.
 */
line: number,
/**
 * `function`, `method`, `class` and so on.
 */
kind: string,
/**
 * Its own name.
 */
name: string,
/**
 * The type or module that it is a member of.
 */
owner: string | null, };

/**
 * Where a symbol is defined.
 */
export type Definitions = {
/**
 * The best match first.
 */
definitions: Array<DefinitionSite>,
/**
 * The same, with source lines, and with paths from the working folder.
 */
text: string,
/**
 * The index was still being built.
 */
partial: boolean, };

/**
 * The state of each part.
 */
export type Diagnosis = {
/**
 * One for each part.
 */
checks: Array<Check>, };

/**
 * What failed, and what to do next. Both are safe to print.
 */
export type EngineFailure = {
/**
 * What failed, and with which value.
 */
message: string,
/**
 * The remedy, where there is one.
 */
hint: string | null, };

/**
 * Something that happened outside any answer.
 */
export type Event = { "event": "hello",
/**
 * The engine's version.
 */
version: string, } | { "event": "progress",
/**
 * Files indexed.
 */
done: number,
/**
 * Files to index.
 */
total: number, } | { "event": "warning",
/**
 * What is wrong.
 */
message: string, };

/**
 * What the index holds, once it is up to date.
 */
export type IndexReport = {
/**
 * Files indexed: source, settings and prose.
 */
files: number,
/**
 * Those that this process had to parse. The rest were in the cache.
 */
parsed: number,
/**
 * Definitions.
 */
symbols: number,
/**
 * Source files left out.
 */
skipped: Array<Skipped>, };

/**
 * A symbol to look for.
 */
export type Lookup = {
/**
 * `name`, `Owner.name`, or the `PATH:LINE[:COLUMN]` of a definition or a use.
 */
target: string,
/**
 * The most lines to quote in `text`; 100 by default. The list itself is always whole.
 */
limit?: number, };

/**
 * What a prompt asks for.
 */
export type Procedure = "none" | "definition" | "callers" | "impact" | "importers" | "tests" | "outline" | "call_path" | "stack_trace" | "history" | "co_change" | "literal" | "entry_points" | "overview" | "edit" | "unused" | "cycles" | "complexity" | "most_used" | "compare" | "search";

/**
 * One file of the ranking.
 */
export type RankedFile = {
/**
 * Its path from the root.
 */
path: string,
/**
 * Why it is there. Only with `explain`.
 */
why?: string, };

/**
 * One use.
 */
export type ReferenceSite = {
/**
 * Its file's path from the root.
 */
path: string,
/**
 * The line of the name.
 */
line: number,
/**
 * `call`, `read`, `write`, `type`, `inherit`, `decorator` or `import`.
 */
kind: string,
/**
 * `exact` if resolved through scopes, imports or types; `likely` if only the name fits.
 */
confidence: string, };

/**
 * Where a symbol is used.
 */
export type References = {
/**
 * By path, then by position.
 */
references: Array<ReferenceSite>,
/**
 * The same, with source lines, and with paths from the working folder.
 */
text: string,
/**
 * The index was still being built.
 */
partial: boolean, };

/**
 * Something to ask of the engine.
 */
export type Request = { "method": "index", "params": Record<symbol, never> } | { "method": "status", "params": Record<symbol, never> } | { "method": "doctor", "params": Record<symbol, never> } | { "method": "cache", "params": {
/**
 * Delete them too.
 */
clear: boolean, } } | { "method": "compile", "params": CompileRequest } | { "method": "def", "params": Lookup } | { "method": "refs", "params": Lookup };

/**
 * What each method returns.
 */
export type Results = { index: IndexReport, status: Status, doctor: Diagnosis, cache: CacheReport, compile: CompileResponse, def: Definitions, refs: References, };

/**
 * A file that an answer leaves out.
 */
export type Skipped = {
/**
 * Its path from the root.
 */
path: string,
/**
 * Why it was left out.
 */
reason: string, };

/**
 * The state of the engine.
 */
export type Status = {
/**
 * The engine's version.
 */
version: string,
/**
 * The folder that is indexed.
 */
root: string,
/**
 * The index's file; null while it is kept in memory.
 */
cache: string | null,
/**
 * Files indexed.
 */
files: number,
/**
 * Definitions.
 */
symbols: number,
/**
 * Files waiting to be indexed.
 */
pending: number,
/**
 * Whether a watcher saves each request a scan of the tree.
 */
watcher: boolean, };
