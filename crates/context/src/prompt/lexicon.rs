//! Words that are known not to be what a prompt is about.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

/// Grammar and politeness, which say nothing of any code.
const FILLER: &str = "
    a about actually again ah all also am an and any anybody anyone anything anyway anywhere are aren
    as at basically be because been being both btw but by can cannot could couldn currently did didn
    do does doesn doing don each either else even ever everything everywhere exactly explain for from
    gets give gonna got had happen happened happens has hasn have haven having he hello her here hey hi him his
    hmm how however i if im in into is isn it its itself just kinda know let lets like ll maybe me
    might mine much must my need needs no nor not nothing now of oh ok okay on or our ours please pls
    pretty probably quite rather re really seem seems shall she should shouldn so some somehow someone
    something somewhere sorry still such sure tell than thank thanks that the their them then there
    these they thing things think this those though thx to too try trying um us ve very wanna want
    wants was wasn we well were what whats when whenever where wheres whether which while who whom
    whos whose why will with won wonder wondering would wouldn yeah yep yes yet you your yours
    al como cómo con cual cuál de del donde dónde el en es esta está este la las lo los para por que
    qué quien quién se un una uno
    au ce cette dans des du est et il le les où pour qui quoi sont sur une
    das dem den der die ein eine für ist mit und von was welche wer wie wird werden wo zu
    da em na onde os quem um uma che chi di dove viene";

/// What people say about the conversation and the work, rather than about the code.
const SMALL_TALK: &str = "
    above afternoon agree agreed ahead alright alternative alternatives amazing another answer answers
    apologies appreciate appreciated approach approve approved asap ask asked awesome back bad before
    best better bit brb break brief briefly brilliant bullet bye carry cheers clarify clearer coffee
    come continue cool correct day detail details different done earlier easier elaborate english
    enough evening exactly excellent fair fantastic far fine finish finished first forget forgot glad
    go going good goodbye great guess haha hang happy help helped helpful helps hold hope idea ideas
    indeed instead interesting job keep last later leave less lgtm little lol long longer look looked
    looking looks lot love lunch made make makes many mean meant mind minute moment more morning move
    never nevermind next nice night nope noted once one ones oops opinion option other pause perfect
    plan point points prefer previous proceed question questions quick quickly ready reason recap
    recommend redo remind repeat rephrase reply rest resume retry revert right said same say sec second
    see sense ship short shorter simpler simply skip slow sound sounds start step steps stop stuff
    suggest suggested suggestion summarise summarize summary super take talk terms third thought
    thoughts time today told tomorrow two understand understood undo wait way welcome whatever work
    worked working works worries worry wow wrong wrote
    bien bitte bonjour bueno danke gracias grazie gut hola ja merci nein non obrigado oui perfecto sí
    vale weiter
    code codebase file files function functions project repo repository logic part place
    add change fix implement implemented update use used using find show list get run write handle
    handled handles handling support defined located live lives responsible bug issue problem
    deal deals dealt decide decides determine determines cause causes come comes goes got put puts
    early late properly correctly new old always sometimes often
    crates packages modules folders directories components parts
    helper method class
    commit push branch pr test tests";

fn words(list: &'static str) -> FxHashSet<&'static str> {
    list.split_ascii_whitespace().collect()
}

/// Whether a lower-case word is only grammar or politeness.
pub(crate) fn is_filler(word: &str) -> bool {
    static WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| words(FILLER));
    WORDS.contains(word)
}

/// Whether a lower-case word gives a prompt no topic, though code may well hold it.
pub(crate) fn is_small_talk(word: &str) -> bool {
    static WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| words(SMALL_TALK));
    is_filler(word) || WORDS.contains(word)
}

/// Whether a word says what kind of definition its neighbour is.
#[rustfmt::skip]
pub(super) fn is_kind(word: &str) -> bool {
    matches!(
        word,
        "function" | "func" | "fn" | "def" | "method" | "class" | "struct" | "trait" | "interface"
        | "enum" | "type" | "macro" | "constant" | "const" | "variable" | "decorator" | "property"
        | "component" | "module" | "helper" | "field"
    ) || FOLDER_KINDS.contains(&word)
}

/// The words that say that their neighbour is a folder.
pub(crate) const FOLDER_KINDS: [&str; 5] = ["package", "crate", "folder", "directory", "dir"];

/// Whether a word is spelled like code only because a product is.
#[rustfmt::skip]
pub(super) fn is_brand(word: &str) -> bool {
    matches!(
        word,
        "JavaScript" | "TypeScript" | "GitHub" | "GitLab" | "PostgreSQL" | "MySQL" | "SQLite"
        | "NoSQL" | "MongoDB" | "GraphQL" | "gRPC" | "macOS" | "iOS" | "iPhone" | "YouTube"
        | "LinkedIn" | "OAuth" | "PyPI" | "PowerShell" | "DevOps" | "ChatGPT" | "OpenAI" | "Node.js"
        | "node.js" | "WebAssembly" | "IPv4" | "IPv6"
    )
}
