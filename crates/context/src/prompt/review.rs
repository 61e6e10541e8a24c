//! The words in which people ask for a review, and the part that each plays.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::is_unspaced;

/// How surely a verb asks for a review, and so how plain its object must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verb {
    /// "Review".
    Review,
    /// "Check", which is done to much else.
    Look,
    /// "Explain", which is also done to ideas.
    Explain,
    /// "Show", which also orders a feature: "show the changes in the sidebar".
    Show,
    /// "What", "are".
    Ask,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tag {
    Verb(Verb),
    /// A verb that follows its object, as in German and Japanese.
    FinalVerb(Verb),
    /// Grammar and politeness.
    Filler,
    /// "My".
    Own,
    /// "Changes".
    Changes,
    /// "I changed".
    OwnChanges,
    /// "Code", which means the change only as "my code".
    Work,
    Uncommitted,
    Staged,
    Branch,
    Commit,
    Commits,
    Last,
    Count(usize),
    /// Comes before the base: "against".
    Against,
    Between,
    /// Comes before the place of a change: "in".
    Within,
    /// Any other preposition.
    Link,
    /// Ends the object: "before", "and".
    Stop,
    /// Puts the review off until other work is done: "then".
    Later,
    Path,
    Revision,
    Unknown,
}

/// English, Spanish, Portuguese, French, German, Italian, Russian, Chinese, Japanese and Korean.
#[rustfmt::skip]
const PHRASES: &[(Tag, &str)] = &[
    (Tag::Verb(Verb::Review), "\
        review|reviewing|code review|codereview|self review|re review|critique|audit|proofread|\
        revisa|revisar|revise|revisión|revisão|relis|relire|relisez|revue|reviewe|rivedi|\
        revisiona|ревью|отревьюй|审查|審查|审核|審核|评审|評審|审阅|審閱|代码审查"),
    (Tag::Verb(Verb::Look), "\
        check|check over|check through|double check|sanity check|recheck|look at|look over|\
        look through|go over|go through|read|read over|read through|inspect|examine|analyze|\
        analyse|assess|evaluate|verify|summarize|summarise|summary|\
        walk me through|feedback|thoughts|what do you think|find bugs|comprueba|verifica|\
        verifique|confira|analiza|analise|vérifie|vérifier|vérifiez|regarde|prüfe|prüf|überprüfe|\
        überprüf|schau|controlla|проверь|проверьте|проверить|посмотри|посмотрите|检查|檢查|看看|看一下|\
        看下|查看|总结|總結"),
    (Tag::Verb(Verb::Explain), "describe|explain"),
    (Tag::Verb(Verb::Show), "\
        show|list|see|muestra|muéstrame|mostra|mostre|montre|zeig|zeige|покажи|显示|顯示"),
    (Tag::Verb(Verb::Ask), "\
        what|whats|which|any|anything|is|are|does|did|how|qué|o que|qu est ce que|qu|was habe|\
        was hab|cosa|что"),
    (Tag::FinalVerb(Verb::Review), "reviewen|レビュー|コードレビュー|리뷰|코드 리뷰|검토"),
    (Tag::FinalVerb(Verb::Look), "prüfen|überprüfen|ansehen|anschauen|確認|チェック|見て|확인"),
    (Tag::FinalVerb(Verb::Ask), "什么|什麼|哪些"),
    (Tag::Filler, "\
        a|an|the|this|these|those|all|everything|whole|entire|current|currently|new|made|done|\
        please|pls|can|could|would|will|you|u|i|we|me|s|ve|d|let|lets|want|need|like|help|now|\
        just|ok|okay|hey|hi|yes|great|thanks|also|do|run|give|take|have|has|been|there|here|\
        quick|quickly|careful|carefully|thorough|thoroughly|full|again|one more time|so far|\
        today|other|files|stuff|look|looks|good|right|correct|safe|wrong|bugs|problems|issues|\
        por favor|puedes|podrías|pode|você|el|la|los|las|o|os|as|este|esta|estos|estas|essa|esse|\
        desta|deste|actual|atual|haz|faça|una|uma|peux|pouvez|tu|vous|moi|le|les|ce|ces|cette|\
        fais|une|s il te plaît|s il vous plaît|actuelle|bitte|kannst|dir|mir|mal|die|den|das|\
        diese|diesen|diesem|aktuellen|puoi|il|questo|questa|per favore|пожалуйста|сделай|эту|эти|\
        этой|请|請|帮我|幫我|帮忙|幫忙|你|一下|下|的|这个|這個|这些|這些|这次|這次|当前|當前|目前|所有|吧|を|の|この|\
        今の|現在の|して|ください|下さい|お願いします|内容|이|현재|을|를|좀|해줘|해 줘|해주세요|해 주세요"),
    (Tag::Own, "\
        my|our|your|mis|mi|meu|meus|minha|minhas|mes|mon|ma|meine|meinen|mein|mie|miei|mio|мои|\
        мой|мою|моих|我的|我|私の|내|제"),
    (Tag::Changes, "\
        changes|change|changed|changeset|diff|diffs|git diff|edits|modifications|modified|patch|\
        cambios|alterações|mudanças|changements|modifs|änderungen|modifiche|изменения|изменений|\
        правки|дифф|改动|改動|修改|更改|变更|變更|变动|變動|変更|変更点|差分|변경|변경사항|변경 사항|수정사항|수정 사항"),
    (Tag::OwnChanges, "\
        did i change|did we change|did you change|have i changed|have we changed|\
        have you changed|i changed|we changed|you changed|i ve changed|we ve changed|\
        you ve changed|i have changed|i just changed|did i just change|did i modify|did i edit|\
        did i touch|i modified|i edited|changes i|changes we|changes you|changes that i|\
        changes that we|changes that you|did i break|code i wrote|code i just wrote|\
        code you wrote|code you just wrote|cambié|he cambiado|eu mudei|eu alterei|\
        j ai changé|j ai modifié|ai je changé|ai je modifié|ich geändert|ho cambiato|\
        ho modificato|я изменил|я изменила|я поменял|我改了|我修改了"),
    (Tag::Work, "code|work|implementation|código|travail|codice|код|代码|代碼|程式碼|コード|코드"),
    (Tag::Uncommitted, "\
        uncommitted|uncommited|unstaged|not committed|local changes|pending changes|working tree|\
        working copy|working changes|staged and unstaged|unstaged and staged|sin commitear|\
        sin confirmar|não commitadas|non commitées|non commités|незакоммиченные|未提交|未コミット|\
        커밋하지 않은|커밋 안 한"),
    (Tag::Staged, "\
        staged|staging area|git index|cached changes|diff cached|about to commit|indexées|\
        gestagten|暂存|暫存|暂存区|暫存區|已暂存|ステージ済み|ステージした|ステージされた|스테이징된"),
    (Tag::Branch, "\
        branch|feature branch|pr|pull request|mr|merge request|rama|branche|ramo|ветку|ветке|ветки|\
        分支|ブランチ|브랜치"),
    (Tag::Commit, "commit|коммит|коммите|提交|コミット|커밋"),
    (Tag::Commits, "commits|unpushed|коммиты|коммита"),
    (Tag::Last, "\
        last|latest|recent|most recent|previous|último|últimos|últimas|dernier|derniers|dernières|\
        letzten|letzte|ultimo|ultime|последний|последние|最后一次|最後一次|上一次|上次|最近一次|最近|最新|最後|直前|\
        마지막|최근"),
    (Tag::Count(2), "two"),
    (Tag::Count(3), "three"),
    (Tag::Count(4), "four"),
    (Tag::Count(5), "five"),
    (Tag::Against, "\
        against|vs|versus|since|compared to|compared with|relative to|contra|respecto a|\
        par rapport à|gegen|gegenüber|rispetto a|относительно|相对于|相對於|对比|對比"),
    (Tag::Between, "between|entre|zwischen|между"),
    (Tag::Within, "in|on|of|from|en|de|del|em|na|no|nesta|neste|dans|sur|auf|im|nel|в|на"),
    (Tag::Link, "to|for|with|about|under|across|para|pour|für|per"),
    (Tag::Stop, "\
        and|before|but|especially|focus|focusing|if|so|because|that|y|e|et|und|и|antes|avant|\
        bevor|prima|перед|并|並|有没有|有沒有|是否"),
    (Tag::Later, "then|after|afterwards|once|when|finally|luego|depois|puis|dann|poi|потом|然后|然後"),
];

/// The longest phrase, in words or in characters of a script without spaces.
const MAX_PHRASE: usize = 6;

/// A phrase of a clause. `text` is as written only for a single word.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Word<'p> {
    pub(crate) tag: Tag,
    pub(crate) text: &'p str,
}

/// The words of a clause, each the longest phrase that fits.
pub(crate) fn tagged(clause: &str) -> Vec<Word<'_>> {
    static TAGS: LazyLock<FxHashMap<Vec<String>, Tag>> = LazyLock::new(|| {
        let phrases =
            PHRASES.iter().flat_map(|&(tag, all)| all.split('|').map(move |it| (it, tag)));
        phrases.map(|(phrase, tag)| (lowered(&tokens(phrase)), tag)).collect()
    });
    let tokens = tokens(clause);
    let lower = lowered(&tokens);
    let (mut words, mut at) = (Vec::new(), 0);
    while let Some(&text) = tokens.get(at) {
        let known = (1..=MAX_PHRASE.min(tokens.len() - at))
            .rev()
            .find_map(|length| Some((length, *TAGS.get(&lower[at..at + length])?)));
        let count = text.parse().ok().filter(|_| text.len() <= 2).map(Tag::Count);
        let (length, tag) = known.unwrap_or((1, count.unwrap_or(Tag::Unknown)));
        words.push(Word { tag, text });
        at += length;
    }
    words
}

fn lowered(tokens: &[&str]) -> Vec<String> {
    tokens.iter().map(|token| token.to_lowercase()).collect()
}

/// Words, paths and revisions. In a script without spaces, each character is one.
fn tokens(text: &str) -> Vec<&str> {
    let is_inner = |c: char| c.is_alphanumeric() || "_-./~^#".contains(c);
    let mut tokens = Vec::new();
    for piece in text.split(|c| !is_inner(c)).flat_map(|it| it.split_inclusive(is_unspaced)) {
        let (word, character) = piece.split_at(piece.find(is_unspaced).unwrap_or(piece.len()));
        let word = word.trim_start_matches(['-', '/']).trim_end_matches(['-', '.', '/']);
        // "Double-check" is two words, and `fix-login` one.
        let is_compound = word.split_once('-').is_some_and(|(_, last)| {
            matches!(last, "check" | "review" | "tu" | "vous" | "moi" | "je" | "ce")
        });
        tokens.extend(word.splitn(if is_compound { 2 } else { 1 }, '-').chain([character]));
    }
    tokens.retain(|token| !token.is_empty());
    tokens
}
