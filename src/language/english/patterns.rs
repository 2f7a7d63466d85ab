//! The English words with which the planners read a sentence.

use crate::language::Patterns;

pub const PATTERNS: Patterns = Patterns {
    // The shape of a sentence
    pleasantry: concat!(
        r"^(?:(?:hi|hello|hey)(?: there| kb)?|good (?:morning|afternoon|evening)|thanks|thank you|ok(?:ay)?|",
        r"great|sorry|by the way|btw)[,.!，。！]+ *",
    ),
    question: concat!(
        r"^(?:(?:what|who|whom|whose|which|why|how)|(?:when|where)(?:'s| (?:is|are|was|were|do|does|did|will|",
        r"can|should|must))|is|are|was|were|do|does|did|will|can|could|should|may|must|has|have|tell me|show me|",
        r"explain)\b",
    ),
    question_word: r"\b(?:what|whats|who|whom|whose|which|why|how|where|whether)\b",
    question_ending: "",
    polite_tag: r"\b(?:please|ok|okay|(?:will|would|could) you)[?.! ]*$",
    negation: concat!(
        r"\b(?:no|not|never|nothing|none|nor|cannot|dont|didnt|cant|wont|without|except|unless|apart|avoid|",
        r"refrain)\b|n't\b",
    ),
    hearsay: concat!(
        r"\b(?:said|says?|saying|told|asked|typed?|wrote|was|were|had|did|used to|yesterday|ago|last (?:time|",
        r"night|week|month|year))\b",
    ),
    hedge: concat!(
        r"\b(?:if|suppose|supposing|imagine|might|maybe|perhaps|wonder\w*|think\w*|consider\w*|someday|almost|",
        r"nearly)\b",
    ),
    subordinate: r"^(?:if|when|while|after|before|although) (?:the|a|it|i|we)\b",
    joint: r"(?:[,;?!.] +| +(?:and|then|also|plus) +)(?: *(?:and|then|also|plus),? )*",
    bare_and: r"^ *and *$",
    fragment_opening: r"^(?:(?:(?:and|but|so|then),? )?(?:what about|how about|same for|what if it's) |(?:and|also),? )",
    fragment_closing: "",
    fragment_tail: r" (?:then|too)$",
    filler: concat!(
        r"\b(?:and|or|in|at|on|for|the|to|of|it's|it|is|i'm|am|i|mean|meant|no|yes|ok|okay|then|there|now|",
        r"please|thanks|instead|too|also|actually|make|say|let's|maybe|about|around|what|how)\b",
    ),
    back_reference: r"\b(?:it|its|that|this|they|them|their|those|these|he|she|his|her|the result|the answer)\b",
    agreement: concat!(
        r"^(?:(?:yes|y|yeah|yep|yup|sure|ok|okay|please|confirm(?:ed)?|correct|right|that's right|of course|",
        r"go ahead|go on|do(?: it| that| them)?)\b[,.! ]*)+$",
    ),
    beside_agreement: r"\b(?:thanks|thank you|(?:set|save|cancel|delete|erase|undo|remember) (?:it|that|them))\b[,.! ]*",
    refusal: r"^(?:no|n|nope|no thanks|none|neither)$",

    // What is to change
    reminding: r"\b(?:remind\w*|alarms?|timers?|(?:wake|ping|nudge|alert|notify|buzz) me)\b",
    remind_me: concat!(
        r"\b(?:remind|wake|ping|nudge|alert|notify|buzz) (?:me|us)\b|",
        r"\b(?:set|add|create|make|schedule)(?: up)? (?:a|an|another)(?: new)? (?:reminder|alarm|timer)\b",
    ),
    removing: concat!(
        r"\b(?:cancel\w*|delet\w*|remov\w*|clear\w*|eras\w*|wip(?:e[sd]?|ing)|forg[eo]t\w*|drop\w*|scrap\w*|",
        r"dismiss\w*|disabl\w*|reset\w*|unset|rid of|(?:turn|switch|take)\w* off|stop\w*|kill\w*|undo\w*|",
        r"revert\w*|take (?:\w+ )?back|start (?:over|afresh))\b",
    ),
    keeping: concat!(
        r"\b(?:remember\w*|set(?:s|ting)?|add(?:s|ed|ing)?|creat\w*|mak(?:e|ing)|sav(?:e[sd]?|ing)|",
        r"stor(?:e[sd]?|ing)|note|keep in mind|chang\w*|move|push|(?:re)?schedul\w*|put|use|call me)\b",
    ),
    personal_fact: r"\b(?:lived?|lives|living|based|moved|name|prefer\w*|city|home ?town|default|usual\w*)\b",
    dropping: r"\b(?:off|don't|do not|no need|no longer|never ?mind)\b",
    conversation: r"\b(?:conversations?|chats?|history|talked|start (?:over|afresh))\b",
    preferences: r"\b(?:preferences|settings)\b",
    everything: r"\b(?:everything|memory|know about me)\b",

    // What of kb is asked about
    about_preferences: r"\b(?:preferences?|settings|home ?(?:city|town)|default city|my (?:name|city|location)|i live)\b",
    about_memory: r"\b(?:remember\w*|forg[eo]t\w*|memory)\b",
    about_undo: r"\b(?:undo\w*|revert\w*|take \w* ?back)\b",
    about_documents: r"\b(?:documents?|docs|files?|folders?|pdfs?|ingest\w*|upload\w*|collections?|knowledge base)\b",
    about_time_zones: r"\btime ?zones?\b",
    about_machine: r"cpu|memory|ram|model|tool|context",

    // Conditions
    condition_first: &[concat!(
        r"^(?:(?<before>.*?)[,;.?]? +(?:and |but |then )?)??(?:if|in case) (?<condition>.+?)(?:,? then |, *|",
        r" )(?<action>(?:please |can you |could you )?(?:remind me|(?:set|add|create) (?:a |an )|cancel |",
        r"delete |wake me|ping me).*)$",
    )],
    condition_implied: &[concat!(
        r"^(?:(?<before>.*?)[,;.?]? +(?:and |then )?)??(?<action>(?:remind me|set a reminder|",
        r"cancel ).*?),? (?:but )?(?:only )?(?:if|in case) (?<condition>.+)$",
    )],
    courtesy: r"you (?:can|could|would)|possible",
    checking: r" (?:check|see|ask|ask \S+|find out)$",
    weather: concat!(
        r"\b(?:rain|snow|sun(?:ny|shine)|cloud|wind[y ]|storm|thunder|fog|frost|freez|cold|hot|warm|chilly|",
        r"degrees|temperature|weather|shower|drizzl|dry|wet|below|above)",
    ),

    // Follow-ups
    here: r"\b(?:here|at home)\b",
    there: r"over there|there(?: now| today| tomorrow)?[?.!]*$",
    now: r"\bnow\b",
    also: r"\b(?:too|also)\b",
    moving: r"(?:make|change|move|push|reschedule) (?:it|that|the reminder)|actually|instead|i meant|^no,",
    more: concat!(
        r"^(?:please )?(?:(?:tell me |show me |read )?more|go on|continue(?: reading.*)?|keep (?:reading|going)|",
        r"read on|(?:show )?(?:the )?next(?: part.*)?)(?: please)?$",
    ),
    cited_file: r"the (?:whole|full|source|file|document)",
    tool_subject: r"weather|forecast|the (?:time|date)$|remind",
    last_question: r"^(?:that|this)$",

    // Questions about documents
    search_order: concat!(
        r"^(?:please |can you |could you )*(?:(?:search|check) (?:the |my )?(?:docs|documents|knowledge base) for|",
        r"search for|look up|remind me(?: of)?) ",
    ),
    question_frame: r"^(?:how|what|who|when|where|which|why|many|much|long|often|get|does|do|did|can|i|we|my|our)$",
    topic_pronoun: concat!(
        r"\b(?:it|its|they|them|their|he|she|his|her|him)\b|",
        r"\b(?:that|this|those|these)(?:[?.]*$| (?:take|cost|mean|apply|last|happen|include|cover|work)s?\b)",
    ),
    empty_pronoun: r"^it\b.* (?:to|that|if|when) [a-z]",
    how_to: r"how (?:(?:do|can|should) (?:i|we|you)|to) |steps|procedure",
    link: r"\b(?:links?|urls?|web ?(?:site|page|address))\b",
    roughly: r"(?:\b(?:about|around|roughly|approximately|approx\.|nearly|almost|some|just (?:over|under)|close to)|[~≈]) ?\**[$€£¥]?$",
    first_person: r"\b(?:i|me|my|we|our)\b",
    possessive_pronoun: r"^(?:its|their|his)$",
    bare_question: concat!(
        r"^(?:and |but )?(?:why(?: not)?|when|where|who|how(?: much| many| long| often)?|since when|by when|",
        r"(?:are there )?any exceptions)$",
    ),
    about_the_asker: r" (?:do|does|did) (?:i|we|you) ",
    subject_and_verb: r"^(.* (?:do|does|did) (?:the |an? )?\S+(?: \S+)?) [a-z]+$",
    around_subject: r"^(?:(?:for|the|a|an|of) )+| ones?$",

    // Searching
    unsought: r"\b(?:how (?:many|much|long|often)|tell me|please)\b",
    latest: &[
        r"(?P<cue>(?:most recent|latest|newest) )(?P<it>(?:[^ ]+ ?){0,3})",
        r"(?:the|our) (?P<cue>last )(?P<it>(?:[^ ]+ ?){0,3})",
    ],
    meaning_of: &[
        r"(?-u)^\s*(?:what(?:'s| is| are)|define) (?P<it>(?:an? )?[a-z][a-z0-9-]{1,24}(?: [a-z0-9-]{2,24}){0,2})(?u:[?？. ])*\s*$",
        r"(?-u)^\s*what (?:does|do) (?P<it>(?:an? )?[a-z][a-z0-9-]{1,24}(?: [a-z0-9-]{2,24}){0,2}) mean(?u:[?？. ])*\s*$",
    ],
    particular: r"(?:^| )(?:the|my|our|your|its|their|his|her|this|that|it|in|on|for)(?: |$)",
    definition: r"(?:^|[.,:]\s|\n\n)(?:(?:an?|the|[a-z]+(?:'|’)s)\s+)?{term}\s+(?:is\s+(?:an?|the)|are|means|refers?\s+to)\s",

    // Questions about whole documents
    document_noun: concat!(
        r"\b(?:doc|document|file|page|note|notes|sheet|spreadsheet|table|pdf|policy|handbook|guide|manual|report|",
        r"runbook|contract|agreement|minutes|memo|version|one)\b",
    ),
    cited_document: &[
        r"what (?:does|do|did) (?<it>.+?) (?:say|state|tell us|have to say) (?:about|on|regarding) ",
        r"^(?:according to|based on|as per|per|going by) (?<it>[^,?]+),",
        r",? according to (?<it>[^,?]+)",
        r#"\b(?:in|from) (?:the )?["“](?<it>[^"”]+)["”]"#,
    ],
    placed_document: &[
        concat!(
            r"\b(?:in|from|under) (?:the|our|my) (?<it>(?:[^ ,?]+ ){0,5}?(?:doc|document|file|notes|sheet|spreadsheet|pdf|",
            r"policy|handbook|guide|manual|report|runbook|contract|agreement|minutes|memo))\b",
        ),
        r"^(?:in|from) (?<it>[^,?]+),",
    ],
    summary_of: &[
        concat!(
            r"^(?:please |can you |could you )*(?:summari[sz]e|sum up|outline|recap|tl;?dr(?: of)?:?|(?:(?:give me|write|",
            r"show me|i need|i want|what is|what's|what are) )?(?:an? |the )?(?:short |brief |quick )?(?:summary|overview|",
            r"outline|gist|main points|key points) (?:of|in|for)) (?<it>.+?)(?: for me| briefly|,? please)*$",
        ),
        r"^what(?: is|'s) (?<topic>.+) about$",
        r"^what does (?<topic>.+) (?:cover|say)$",
    ],
    comparison_of: &[
        r"(?:changed?s?|differ\w*|new|diff) (?:between|from) (?<first>.+?) (?:and|to) (?<second>.+)$",
        r"^(?:please |can you |could you )*(?:compare|diff) (?<first>.+?) (?:and|with|to|against|vs\.?|versus) (?<second>.+)$",
        r"^how (?:does|is) (?<second>.+?) differ(?:ent)? from (?<first>.+)$",
        r"^how (?:do|are) (?<first>.+?) and (?<second>.+?) differ(?:ent)?$",
        r"(?:changed|new|different) in (?<second>.+?) (?:compared (?:to|with)|since|from) (?<first>.+)$",
    ],
    mentioning: &[
        concat!(
            r"^(?:which|what|how many|in which|(?:list|show|find)(?: me)?(?: all| every)?)(?: of)?(?: the| my| our)? ",
            r"(?:documents?|docs|files?|notes?|pages?)(?: that| which)? (?:mention|contain|refer to|reference|name|",
            r"(?:ha(?:ve|s)|include|use)(?:s|ing)? the (?:word|phrase|term|text|name))(?:s|ing|ed)? (?:the )?",
            r"(?:word |phrase |term |text |name )?(?<it>.+?)(?: anywhere| at all)?$",
        ),
        r"^in (?:which|what|how many) (?:documents?|docs|files?) (?:is|does) (?<it>.+) (?:mentioned|appear|occur|come up)$",
        r"^do(?:es)? any (?:documents?|docs|files?) mention (?<it>.+)$",
    ],
    occurrences_of: &[
        concat!(
            r"^(?:where|how (?:many times|often)) (?:is|are|does|do) (?:the )?(?:word |phrase |term |name )?(?<it>.+) ",
            r"(?:mentioned|referenced|appear)(?: in (?:the|my|our) (?:documents|docs|files))?$",
        ),
        r"^(?:find|list|show)(?: me)? (?:all|every|each)(?: the)? (?:mentions?|occurrences?|references?) (?:of|to) (?<it>.+)$",
    ],
    tagged: &[
        r"(?:documents?|docs|files?|notes?|pages?)(?: are| is)? (?:tagged(?: with| as)?|(?:have|has|with) the tag) (?<it>\S+)$",
    ],
    about_tables: r"^(?:which|what|list|show)(?: me)?(?: all)?(?: the)? (?:tables|spreadsheets)(?: are there| do (?:you|i|we) have)?$",
    exhaustive: r"\b(?:all|every|list|in total|altogether|how many (?:rows|entries|records|items))\b",
    show_rows: r"^(?:(?:list|show|name)(?: me)? (?:them|those|the rows)(?: all)?|which ones|who are they|what are they)$",

    // Arguments
    lookup: r"^(?:look up|find|search)\b",
    between_places: r"^,? (?:and|or)(?: in)? $",
    closing_courtesy: r"(?:,? *\b(?:please|thanks|thank you|for me|will you|ok))+$",
    reminder_text: &[
        r"^(?:please )?(?:add|put) (?<it>.+) (?:to|on|in) (?:my|the) (?:list of )?reminder",
        concat!(
            r"\b(?:remind(?:ed|er)?|forget|remember|alarm|timer|note|told|(?:ping|nudge|alert|notify|tell|",
            r"wake) me(?: up)?|a shout|let me know)\b(?: (?:me|us))?(?: set| later| again|",
            r" for me)*(?:,? +(?:to tell me to|to remind me (?:to|about|of)|to|that|about|of|for|saying|called)\b|",
            r"[:,-]| |$) *(?<it>.*)",
        ),
        r"^(?<it>.+?)[,，;；.。] *(?:so |please |can you )*remind",
    ],
    no_subject: r"^(?:me|us|up|later|something|of something)$",
    alarm: r"wake me up|wake me|alarm|timer",
    before_subject: r"^(?:to|about|that)\s",
    reminder_id: &[r"(?:^|reminder |number |no\. ?|id |#)(?<it>[0-9]+)$"],
    after_ordinal: r"^(?: one| reminder|$)",
    last_in_list: r"\b(?:last|latter)(?: one| reminder|$)",
    cancel_frame: concat!(
        r"\b(?:please|can you|could you|would you|cancel|delete|remove|clear|erase|wipe|drop|scrap|dismiss|",
        r"disable|undo|forget|get rid of|(?:turn|switch) off|never mind|stop|reminding|remind|reminders?|",
        r"alarms?|timer|don't|do not|no need|no longer|need|want|you|any ?more|i just set|i'd like|i|me|my|the|",
        r"that|this|it|one|about|for|to|of|list|off|take)\b|'s",
    ),
    all: r"^(?:all|every|everything| )+$",
    all_implied: r"reminders|reminder list",
    file: &[
        r#"["“`](?<it>[^"”`]+)["”`]"#,
        r"(?:^|[ :])(?<it>[!-~&&[^:]]*\.[A-Za-z][A-Za-z0-9_]{0,9}|[!-~&&[^:]]*[/\\][!-~&&[^:]]+)(?:[ ,?!]|\.?$)",
    ],
    file_called: &[r"(?:file|document) (?:called|named) (?<it>.+)"],
    line: &[r"lines? (?<it>[0-9]+)"],
    folder: &[r"(?<it>\S+) (?:folder|directory)", r"(?:under|inside|in|folder|directory) (?<it>\S+)$"],
    no_folder: r"^(?:the|this|my|your|total|all|there|here|it|kb)$",

    // Preferences
    reminder_time_key: r"remind",
    unit_key: r"celsius|fahrenheit|temperature unit",
    name_key: r"my name|call me",
    city_key: r"\b(?:i live|based in|moved to|city|home ?town|my home is|location)\b",
    name: &[r"(?:name is|call me)(?<it>[^,，]+)"],
    city: &[r"(?:live|based|moved|city|town|home) (?:is in|in|is|to) (?<it>[^,，]+)"],
    key_and_value: &[r"\bmy (?<key>.+?) (?:is|are|to) (?<value>.+)"],
    fact: &[r"(?:remember|keep in mind|note)(?: that)?[:, ](?<it>.+)"],
    forgotten_key: &[r"\b(?:my|that) (?<it>.+)"],

    // A chat model's replies
    no_answer: concat!(
        r"(?:not|n['’]t|unable to|cannot) (?:find|found|know|help)|no (?:relevant )?(?:information|mention|",
        r"answer)|(?:not|n['’]t) (?:say|mention|contain|cover|specify|hold|have (?:any |enough |",
        r"that )?information)",
    ),
    claim_of_write: concat!(
        r"\bI(?:['’]ve| have)? (?:set|added|created|scheduled|saved|cancell?ed)\b|\bI(?:['’]ll| will) (?:remind|",
        r"remember)\b|(?:^|[.!,] |\b(?:a|the|your) )reminder (?:is |was |has been )?(?:set|added|created|",
        r"scheduled|cancell?ed)\b",
    ),
};
