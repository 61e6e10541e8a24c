//! The phrases that hint at what a prompt wants.

/// A hint in the phrasing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cue {
    Definition,
    Callers,
    Impact,
    Importers,
    Tests,
    Explain,
    CallPath,
    History,
    CoChange,
    Setting,
    EntryPoints,
    Overview,
    /// Says that the user has only just arrived.
    Newcomer,
    Unused,
    Cycles,
    Complexity,
    MostUsed,
    Compare,
    /// Asks for a change.
    Edit,
    /// Says that something is wrong.
    Fault,
    /// Is about documents or build settings.
    Documents,
    /// Points back at something: "it", "that function".
    Pronoun,
    /// Points at this project: "we", "here".
    Project,
}

/// The cues whose words say what to do, and so are not what to do it to.
pub(crate) const LOOKUP_CUES: &[Cue] = &[
    Cue::Definition,
    Cue::Callers,
    Cue::Impact,
    Cue::Importers,
    Cue::Tests,
    Cue::Explain,
    Cue::CallPath,
    Cue::History,
    Cue::CoChange,
    Cue::Compare,
    Cue::Edit,
    Cue::Project,
    Cue::Newcomer,
];

/// Phrases are whole words. `*` leaves the end of a word open, `^` is the start of a sentence, and
/// a word spelled like code reads as `_`. `a&b,c` needs `a`, and `b` or `c`.
#[rustfmt::skip]
pub(super) const PHRASES: &[(Cue, &str)] = &[
    (Cue::Definition, "\
        defin*|defini*|declar*|implemented|implementation|where is|where s|wheres|where are|\
        which file|what file|source of|source for|signature|show me|^ show|^ open|^ find|locate|\
        jump to|go to|take me to|pull up|look up|live|lives|come from|comes from|défini*|dónde|\
        donde|où|wo|onde|dove|где|определ*|定义|定義|在哪|どこ|정의|어디"),
    (Cue::Callers, "\
        caller*|call site*|callsite*|calls|called|calling|invok*|invocation*|usage*|uses|used|\
        using _|use _|use of|referenc*|refs|refer to|refers to|consum*|occurrence*|instantiat*|\
        constructed|subclass*|implements|implementors|implementations|implementers|inherit*|\
        extends|overrid*|who needs|llama*|usa|usan|utiliz*|appel*|utilis*|aufgerufen|aufruf*|\
        ruft|verwend*|benutz*|chama*|chiama*|usad*|вызыва*|использ*|调用|使用|引用|呼び出|呼ん|使われ|호출|사용|\
        everywhere|every place|all places|all the places|appears|needed by|needs _|still needed|\
        mention*|users of|clients of|hits _|triggers _|lean on|leans on"),
    (Cue::Impact, "\
        break*|blast radius|impact*|affect*|ripple|fallout|knock on|safe to|safely|if i|if we|\
        renam*|^ delete|^ remove|^ move|^ inline|get rid of|downstream|depend*|rely|relies|\
        relying|risk*|consequence*|argument to|parameter to|param to|rompe*|casse*|kaputt|\
        quebra*|слома*|影响|影響|영향|has to change|have to change|needs to change|need to change|\
        need to touch|need to update|need updating|needs updating|what else|can i delete|\
        can i remove|can i drop|can i change|can we delete|can we remove|can we drop|suppose|\
        if _|how bad|thinking of,thinking about&dropping,removing,deleting,changing"),
    (Cue::Importers, "\
        import*|depend*|requires|includes|pulls in|pull in|rely|relies|импорт*|导入|依赖|インポート"),
    (Cue::Tests, "\
        test|tests|tested|testing|untested|specs|coverage|cover|covers|covered|covering|exercis*|\
        prueba*|teste*|getestet|тест*|测试|テスト|테스트"),
    (Cue::Explain, "\
        explain*|what does|what is|what s|whats|what are|how does|how do|how is|how are|summar*|\
        describe|walk me|walk through|outline|overview|understand|purpose|tell me about|review|\
        tl dr|tldr|explica*|explique*|erklär*|объясни*|解释|説明|설명"),
    (Cue::CallPath, "\
        trace|path from|path between|call path|call chain|chain|end up|ends up|reach*|get from|\
        gets from|get to|gets to|lead to|leads to|flow*|eventually|route from|in between|\
        arrive at|arrives at|way from|way to _|way down|down to|_ to _|connect*|indirectly|hop*"),
    (Cue::History, "\
        history|recently|recent change*|recent commit*|latest change*|latest commit*|\
        last commit*|last change*|last modif*|last touch*|last edit*|last updat*|what changed|\
        what s changed|has changed|have changed|been changed|who changed|who wrote|who added|\
        who touched|who modified|who last|who introduced|who worked|who made|who edited|blame|\
        commits|which commit|what commit|git log|when was|when did|when were|lately|evolved|\
        historial|historique|cambió|geändert|истори*|历史|最近|履歴|recent work|been editing|\
        been working|been changing|been touching|recent edit*|recent updat*|churn|authored|\
        author of|introduced|how old|why was|changes to _|changes in _|log for|log of"),
    (Cue::CoChange, "\
        change together|changes together|changed together|edited together|modified together|\
        change with|changes with|changed with|along with|alongside|co change*|cochange*|coupled|\
        coupling|usually change*|tend to change|tends to change|\
        usually,typically,normally&touch*,edit*,chang*,updat*&what else,other files"),
    (Cue::Setting, "\
        env|environment|config*|setting*|flag|option|key|message|string|printed|prints|logged|\
        raised|thrown|emitted|header|variable|grep|search for"),
    (Cue::EntryPoints, "\
        entry point*|entrypoint*|main function|where is main|where s main|everything start*|\
        runs first|run first|runs when|executed when|executables|binaries|punto de entrada|\
        point d entrée|einstiegspunkt|точка входа|入口|エントリ|main package*|main file|main module|\
        main script|start*&program,app,application,cli,command line,binary,executable,execution|\
        begin*&program,app,application,cli,execution|\
        launch*&program,app,application,cli,command line,binary|\
        boot*&program,app,application,cli,binary,executable|\
        kick*&program,app,application,cli,binary,executable,things,everything|startup file|\
        when i run|when i type|when you run"),
    (Cue::Overview, "\
        organised|organized|organisation|organization|structured|structure of|project structure|\
        repo structure|folder structure|directory structure|architecture|layout|laid out|\
        overview|lay of the land|tour|big picture|high level|bird s eye|new here|new to this|\
        onboard*|orient me|get oriented|my bearings|show me around|this repo*|this project|\
        this codebase|this code base|the codebase|the repo|main modules|main packages|\
        main components|main parts|top level|start reading|estructura|organizado|aufgebaut|\
        struktur|структур*|结构|架构|構成|구조|foot view|lives where|goes where|am i looking at|\
        what is this|what s this|what is all this|where should i start|where do i start|\
        where to start|get up to speed|map of|repo map|rundown of the|main folders|\
        main directories|packages are there|crates are there|modules are there|what packages|\
        what crates|what modules|which packages|which crates|codebase|put together|fit together|\
        fits together"),
    (Cue::Newcomer, "\
        just cloned|just joined|just inherited|never seen"),
    (Cue::Unused, "\
        unused|dead code|dead function*|never called|never used|never referenced|unreferenced|\
        not used anywhere|no callers|nobody calls|nothing calls|nobody uses|nothing uses|\
        no longer used|orphan*|código muerto|code mort|toter code|未使用"),
    (Cue::Cycles, "\
        import cycle*|dependency cycle*|circular*|cyclic*|cycles|import each other|import loop*|\
        循环依赖|循環"),
    (Cue::Complexity, "\
        most complex|most complicated|complexity|hairiest|gnarliest|messiest|longest function*|\
        longest method*|biggest function*|largest function*|biggest file*|largest file*|\
        longest file*|hardest to|most branches|too complex|hotspot*|hot spot*"),
    (Cue::MostUsed, "\
        most used|most called|most referenced|most imported|most depended|most widely|\
        most heavily|most frequently|most commonly|most often|most central|most important|\
        most popular|used most|used the most|called the most|called most|most callers|fan in"),
    (Cue::Compare, "\
        compar*|differ*|versus|vs|contrast|instead of|rather than|same as|diferencia*|\
        différence*|unterschied*|разниц*|区别|違い|차이"),
    (Cue::Edit, "\
        ^ add|^ fix*|^ make|^ change|^ update|^ implement|^ refactor|^ rename|^ remove|^ delete|\
        ^ move|^ extract|^ replace|^ rewrite|^ support|^ allow|^ handle|^ improve|^ optimi*|\
        ^ simplify|^ convert|^ use|^ raise|^ increase|^ decrease|^ lower|^ reduce|^ bump|^ set|\
        ^ enable|^ disable|^ prevent|^ avoid|^ ensure|^ validate|^ log|^ cache|^ split|^ merge|\
        ^ wrap|^ return|^ document|^ deprecate|^ drop|^ expose|^ extend|^ introduce|^ create|\
        ^ speed up|^ clean up|^ teach|^ switch|^ port|^ migrate|^ modify|^ tweak|^ adjust|\
        ^ inline|^ stop|^ reject|^ don t|^ feat|^ chore|^ perf|should|shouldn t|needs to|añad*|\
        agrega*|arregla*|corrige*|cambia*|ajoute*|füge|ändere|behebe|добав*|исправ*|修改|添加|修复|修正|\
        追加|수정|추가|modifie|modifiez|^ have _|^ strip|^ skip|^ detect|^ print|^ pass|^ accept|\
        ^ throw|^ trim|^ limit|^ turn|^ give _|^ send|^ parse|^ load|^ retry|^ guard|^ harden|\
        ^ polish|^ correct|^ patch|^ restore|^ insert|^ append|^ swap|^ hook|^ wire|^ build a|\
        ^ write a test|^ write tests|^ write a unit|^ write unit|^ debug|^ investigate|\
        ^ let ^ _"),
    (Cue::Fault, "\
        bug|crash*|fail*|broken|error*|panic*|exception|wrong*|incorrect*|doesn t|does not|isn t|\
        is not|aren t|are not|won t|can t|cannot|hangs|leak*|regression|ignored|ignores|missing|\
        slow|never|twice|expected|unexpected*|instead|problem|issue|raises|throws|reproduce|\
        doubled|duplicated|corrupt*|stuck"),
    (Cue::Documents, "\
        readme|docs|documentation|documented|changelog|tutorial|guide|ci|workflow*|dockerfile|\
        makefile|licen*|contributing|manifest|release notes|stylesheet|css"),
    (Cue::Pronoun, "\
        it|its|it s|them|their|that|this|those|these|same"),
    (Cue::Project, "\
        we|our|ours|here|this repo*|this project|this code*|this app*|this lib*|this crate|\
        this package|this tool|this service|this framework|the repo*|the project|the code*|where|\
        which file*|what file*|which function*|which module*|which class*"),
];

/// Words that can come before the verb of a request.
pub(super) const LEAD_INS: &[&str] = &[
    "please", "pls", "can", "could", "would", "will", "you", "we", "i", "d", "s", "let", "lets",
    "now", "ok", "okay", "and", "also", "then", "just", "to", "want", "need", "like", "help", "me",
    "next", "great", "thanks", "so", "hey", "yes", "go", "ahead",
];

/// How a question or a request to be shown something starts.
pub(super) const ASKING: &str = "\
    ^ wh*|^ how*|who uses|who calls|^ is|^ are|^ does|^ do|^ did|^ any*|^ list|^ show|^ find|^ trace|^ explain|\
    ^ give|^ tell|^ describe|^ summar*|^ compare|^ walk|^ outline|^ locate|^ callers|\
    ^ usages|^ references|^ tests for|^ history|^ definition";

/// What comes before an example to follow.
#[rustfmt::skip]
pub(super) const EXAMPLES: &[&str] = &[
    " same as ", " same way ", " like we ", " as we do ", " as we did ", " similar to ", " just like ",
    " like the ", " like in ", " like for ", " like on ", " as done ", " analogous to ", " mirror ",
    " the way ", " modelled on ", " modeled on ", " like how ",
];
