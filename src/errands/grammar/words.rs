//! The words by which a request for an errand is read, and what is said when one is not carried out.

use crate::text::language::{cues, forms, messages};

messages! {
    Message<'a>:
    Dropped => "All right, I'll leave it.", "好的，那就算了。";
    ConditionFalse => "The forecast does not meet your condition, so I left your reminders as they were.",
        "预报不符合你说的条件，所以没有设置或改动提醒。";
    ConditionUnknown => "I could not check your condition, so I left your reminders as they were.",
        "无法判断你说的条件，所以没有设置或改动提醒。";
    ConditionUnsupported =>
        "The only condition that I can check is the weather, so I left your reminders as they were. Give me a time instead.",
        "我只能判断天气条件，所以没有设置或改动提醒。请直接告诉我提醒时间。";
    WhatToRemember => "I could not tell what to remember. Try \"remember that my desk is 42\" or \"I live in Leeds\".",
        "我没听明白要记住什么。可以说“记住我的工位是42”或“我住在杭州”。";
    WhatToForget =>
        "I forgot nothing. Try \"forget my home city\", \"forget this conversation\" or \"forget everything\".",
        "我没有删除任何内容。可以说“忘掉我的城市”“忘掉这段对话”或“全部忘掉”。";
    ConversationErased => "I have forgotten this conversation.", "这段对话我已经忘掉了。";
    Unchanged => "I have changed nothing.", "我没有做任何改动。";
    OfferLapsed =>
        "That offer has been answered already or has expired, so I have changed nothing. Ask again if you still want it.",
        "这项确认已经答复过或已过期，我没有做任何改动。如果仍然需要，请重新提出。";
    WouldRemind { text: &'a str, time: &'a str } => "Set a reminder for {time}: {text}",
        "设置提醒，时间是 {time}：{text}";
    WouldRemindLater { text: &'a str } => "Set a reminder: {text}", "设置提醒：{text}";
    WouldSetSomeReminder => "Set a reminder", "设置一条提醒";
    WouldCancel { reminder: &'a str } => "Cancel reminder {reminder}", "取消提醒 {reminder}";
    WouldCancelAll { total: usize } => "Cancel all {total} of your reminders", "取消你的全部 {total} 条提醒";
    WouldRemember { label: &'a str, value: &'a str } => "Remember your {label}: {value}", "记住你的{label}：{value}";
    WouldForget { label: &'a str } => "Forget your {label}", "忘掉你的{label}";
    WouldForgetAll => "Forget all your preferences", "忘掉你的全部偏好";
    WouldErase => "Erase this conversation for good", "永久删除这段对话";
    WouldUndo => "Take back the last change to your reminders or preferences", "撤销上一次对提醒或偏好的改动";
    AboutReminders =>
        "To set a reminder, say \"remind me on Friday at 3pm to send the invoice\". \"List my reminders\" shows them. To cancel one, say \"cancel the invoice reminder\" or \"cancel reminder 2\"; \"cancel all my reminders\" clears them. A reminder rings once, and \"undo\" takes back the last change.",
        "要设置提醒，可以说“周五下午三点提醒我交发票”。说“列出我的提醒”可以查看。要取消，可以说“取消交发票的提醒”或“取消提醒2”；说“取消所有提醒”会全部清除。提醒只响一次，说“撤销”可以收回上一次改动。";
    AboutConversations =>
        "I keep a conversation until you erase it. To erase this one, say \"forget this conversation\", or type /forget in `kb chat`. That cannot be undone, and it leaves your reminders, preferences and documents as they are. \"Forget everything\" erases your preferences too.",
        "对话会一直保留，直到你删除它。要删除这段对话，可以说“忘掉这段对话”，或在 `kb chat` 里输入 /forget。删除后无法恢复，提醒、偏好和文档不受影响。说“全部忘掉”还会清除你的偏好。";
    AboutPreferences =>
        "I keep a preference across conversations when you tell me one, such as \"I live in Leeds\" or \"remember that my desk is 42\"; saying another replaces it. \"What do you remember about me?\" shows them. To remove one, say \"forget my home city\", or \"clear my preferences\" for all. \"Undo\" takes back the last change.",
        "你告诉我的偏好会跨对话保留，例如“我住在杭州”或“记住我的工位是42”，再说一次就会替换。问“你记得我什么”可以查看。要删除，可以说“忘掉我的城市”，或说“清除我的偏好”全部删除。说“撤销”可以收回上一次改动。";
    AboutUndo =>
        "Say \"undo\" to take back the last change to your reminders or preferences. It goes back one change, and cannot bring back an erased conversation or what \"forget everything\" erased.",
        "说“撤销”可以收回上一次对提醒或偏好的改动。只能撤销一次；已删除的对话和“全部忘掉”清除的内容无法恢复。";
    AboutDocuments =>
        "Add documents with `kb ingest PATH`, or upload them on the page; ingest again after they change. `kb list` shows them, and `kb remove PATH` takes one out. I never change your files.",
        "用 `kb ingest 路径` 或在网页上传来添加文档，文档改动后再导入一次即可。`kb list` 可以查看，`kb remove 路径` 可以移除。我不会修改你的文件。";
    AboutTimeZones =>
        "I read and state times in your zone: the browser's on the page, `timezone` in an HTTP request, and otherwise `TZ`. You can also name one, as in \"9am London time\".",
        "我按你的时区理解和显示时间：网页用浏览器的时区，HTTP 请求用 `timezone`，其他情况用 `TZ`。也可以直接说明，例如“伦敦时间上午九点”。";
}

cues! {
    /// A word that asks, wherever it stands.
    question_word: r"\b(?:what|whats|who|whom|whose|which|why|how|where|whether)\b",
        concat!(
        r"什么|啥|多少|多久|几[点号天个次条]|怎|咋|如何|哪|谁|为何|干嘛|是否|能否|可否|是不是|有没有|会不会|",
        r"要不要|该不该|用不用|[吗么呢嘛]",
    );
    /// An ending that does the work of a question mark.
    question_ending: "", r"(?:[吗么呢没不]|没有)[。.! ]*$";
    /// An ending that makes an order polite, and asks nothing.
    polite_tag: r"\b(?:please|ok|okay|(?:will|would|could) you)[?.! ]*$",
        r"(?:好吗|好么|行吗|可以吗|好不好|行不行)[?？。.! ]*$";
    /// A word that denies, or makes an exception.
    negation: concat!(
        r"\b(?:no|not|never|nothing|none|nor|cannot|dont|didnt|cant|wont|without|except|unless|apart|avoid|",
        r"refrain)\b|n't\b",
    ),
        r"[不别没勿莫甭无]|禁止|除了|除非";
    /// A word of telling what was said or done.
    reported_speech: concat!(
        r"\b(?:said|says?|saying|told|asked|typed?|wrote|was|were|had|did|used to|yesterday|ago|last (?:time|",
        r"night|week|month|year))\b",
    ),
        r"说|写着|输入|昨|前天|上次|上周|以前|曾经|本来|来着|已经|结果";
    /// A word of supposing or wavering.
    hedge: concat!(
        r"\b(?:if|suppose|supposing|imagine|might|maybe|perhaps|wonder\w*|think\w*|consider\w*|someday|almost|",
        r"nearly)\b",
    ),
        r"如果|要是|假如|假设|万一|的话|可能|也许|或许|考虑|犹豫|打算|好像|差点";
    /// Opens a clause that cannot be said alone.
    subordinate: r"^(?:if|when|while|after|before|although) (?:the|a|it|i|we)\b", r"^(?:如果|当|假如)";
    /// What may stand between two requests.
    joint: r"(?:[,;?!.] +| +(?:and|then|also|plus) +)(?: *(?:and|then|also|plus),? )*",
        r"(?:[，；？！。,;]|然后|顺便|另外|并且|同时|以及|并)(?: *(?:然后|顺便|另外|并且|还有|同时|再))*";
    /// A joint that as often joins two things as two requests.
    bare_and: r"^ *and *$", r"^并$";
    /// A whole reply that says yes.
    agreement: concat!(
        r"^(?:(?:yes|y|yeah|yep|yup|sure|ok|okay|please|confirm(?:ed)?|correct|right|that's right|of course|",
        r"go ahead|go on|do(?: it| that| them)?)\b[,.! ]*)+$",
    ),
        r"^(?:(?:是的?|好的?|对的?|嗯|行|可以|要|确认|确定|没错|没问题|就这样|执行)[吧啊呀了]?[，。！,.! ]*)+$";
    /// What may stand beside a yes, and is none by itself: thanks, or the verb of the change.
    beside_agreement:
        r"\b(?:thanks|thank you|(?:set|save|cancel|delete|erase|undo|remember) (?:it|that|them))\b[,.! ]*",
        r"(?:谢谢|删除?掉?|取消|设置?|撤销)[吧啊呀了]?[，。！,.! ]*";
    /// A whole reply that says no.
    refusal: r"^(?:no|n|nope|no thanks|none|neither)$", r"^(?:不|否|不是|不要|不用了?)$";
    /// A reminder, or being reminded.
    reminding: r"\b(?:remind\w*|alarms?|timers?|(?:wake|ping|nudge|alert|notify|buzz) me)\b",
        r"提醒|闹钟|计时|[叫喊]醒?我|通知我";
    /// The order to remind, after which any words may follow.
    remind_me: concat!(
        r"\b(?:remind|wake|ping|nudge|alert|notify|buzz) (?:me|us)\b|",
        r"\b(?:set|add|create|make|schedule)(?: up)? (?:a|an|another)(?: new)? (?:reminder|alarm|timer)\b",
    ),
        r"(?:提醒(?:一?下)?|[叫喊]醒?|通知)我";
    /// Taking something away.
    removing: concat!(
        r"\b(?:cancel\w*|delet\w*|remov\w*|clear\w*|eras\w*|wip(?:e[sd]?|ing)|forg[eo]t\w*|drop\w*|scrap\w*|",
        r"dismiss\w*|disabl\w*|reset\w*|unset|rid of|(?:turn|switch|take)\w* off|stop\w*|kill\w*|undo\w*|",
        r"revert\w*|take (?:\w+ )?back|start (?:over|afresh))\b",
    ),
        r"取消掉?|[删刪][除掉去]?掉?|清[除空掉理]?|忘[掉记了]?|撤[销回]?|[关去][掉闭]|关了|移除|重置|停止|重新开始";
    /// Making or storing something.
    keeping: concat!(
        r"\b(?:remember\w*|set(?:s|ting)?|add(?:s|ed|ing)?|creat\w*|mak(?:e|ing)|sav(?:e[sd]?|ing)|",
        r"stor(?:e[sd]?|ing)|note|keep in mind|chang\w*|move|push|(?:re)?schedul\w*|put|use|call me)\b",
    ),
        r"[记記][住着下]|记一下|设[置定为成]?|定[个一]|添加|创建|新建|保存|改[成为到]|换[成到]|推迟|提前到";
    /// A word with which people state a preference, and ask for nothing.
    personal_fact: r"\b(?:lived?|lives|living|based|moved|name|prefer\w*|city|home ?town|default|usual\w*)\b",
        r"住在?|家在|搬[到去]|常驻|名字|我叫|习惯|默认|城市";
    /// Gives a reminder up, with no word of removing.
    dropping: r"\b(?:off|don't|do not|no need|no longer|never ?mind)\b", r"[别不关停]";
    /// In a request to remove something, these may name what is to stay, or a range of times.
    sparing: r"\b(?:but|except|besides|apart from|other than|others|the rest|keep|leave|before|after|until)\b",
        r"除了|[以之][外前后]|其[他它余]|别的|留";
    /// This conversation.
    conversation: r"\b(?:conversations?|chats?|history|talked|start (?:over|afresh))\b", r"对话|聊|重新开始";
    /// All that is remembered of the user.
    preferences: r"\b(?:preferences|settings)\b", r"偏好|设置$|个人设置|的设置";
    /// The preferences and the conversation together.
    everything: r"\b(?:everything|memory|know about me)\b", r"一切|全部|所有|记忆";
    about_preferences:
        r"\b(?:preferences?|settings|home ?(?:city|town)|default city|my (?:name|city|location)|i live)\b",
        r"偏好|城市|名字|住址";
    about_memory: r"\b(?:remember\w*|forg[eo]t\w*|memory)\b", r"记住|记忆|忘";
    about_undo: r"\b(?:undo\w*|revert\w*|take \w* ?back)\b", r"撤销|撤回";
    about_documents: r"\b(?:documents?|docs|files?|folders?|pdfs?|ingest\w*|upload\w*|collections?|knowledge base)\b",
        r"文档|文件|资料|知识库|导入|上传";
    about_time_zones: r"\btime ?zones?\b", r"时区";
    /// What "and the memory?" may go on to, after a question about kb or its machine.
    about_machine: r"cpu|memory|ram|model|tool|context", r"内存|模型|工具|上下文";
    /// An "if" that is only polite.
    courtesy: r"you (?:can|could|would)|possible", r"可以|方便";
    /// After this, an "if" is part of what to be reminded of.
    checking: r" (?:check|see|ask|ask \S+|find out)$", "";
    weather: concat!(
        r"\b(?:rain|snow|sun(?:ny|shine)|cloud|wind[y ]|storm|thunder|fog|frost|freez|cold|hot|warm|chilly|",
        r"degrees|temperature|weather|shower|drizzl|dry|wet|below|above)",
    ),
        r"[雨雪晴阴风雾冷热]|降温|气温|温度|天气|[低高]于|零下|°";
    here: r"\b(?:here|at home)\b", r"这里|这边|本地";
    there: r"over there|there(?: now| today| tomorrow)?[?.!]*$", r"那边|那里|那儿|当地";
    /// After a number, these make a length of time.
    days: r"\b(?:days?|weeks?|months?|years?)\b", r"天|工作日|个月";
    now: r"\bnow\b", r"现在";
    also: r"\b(?:too|also)\b", r"也";
    /// Moves the reminder just set.
    moving: r"(?:make|change|move|push|reschedule) (?:it|that|the reminder)|actually|instead|i meant|^no,",
        r"改[成到为]|换[成到]|推迟到|提前到|不对";
    /// What "and the weather?" names.
    tool_subject: r"weather|forecast|the (?:time|date)$|remind", r"天气|提醒|现在";
    /// A reminder's text that stands for what was just asked.
    last_question: r"^(?:that|this)$", r"^(?:这件事|这个)$";
    /// Opens an order to search.
    lookup: r"^(?:look up|find|search)\b", r"^(?:帮我)?查";
    between_places: r"^,? (?:and|or)(?: in)? $", r"^(?:[和与跟、]|还是)$";
    closing_courtesy: r"(?:,? *\b(?:please|thanks|thank you|for me|will you|ok))+$",
        r"(?:,? *(?:好吗|好不好|可以吗|行吗|谢谢|吧|哦|啊|吗))+$";
    /// Words in the place of a reminder's text that name nothing.
    no_subject: r"^(?:me|us|up|later|something|of something)$", r"^(?:我|一下|[一个条]+|设置?[为到在]?)$";
    /// A reminder that needs no text.
    alarm: r"wake me up|wake me|alarm|timer", r"闹钟|计时";
    before_subject: r"^(?:to|about|that)\s", "";
    /// What follows an ordinal that picks from a list.
    after_ordinal: r"^(?: one| reminder|$)", r"^[个条项]";
    last_in_list: r"\b(?:last|latter)(?: one| reminder|$)", r"最后";
    /// The words of a cancellation that say nothing of which reminder is meant.
    cancel_frame: concat!(
        r"\b(?:please|can you|could you|would you|cancel|delete|remove|clear|erase|wipe|drop|scrap|dismiss|",
        r"disable|undo|forget|get rid of|(?:turn|switch) off|never mind|stop|reminding|remind|reminders?|",
        r"alarms?|timer|don't|do not|no need|no longer|need|want|you|any ?more|i just set|i'd like|i|me|my|the|",
        r"that|this|it|one|about|for|to|of|list|off|take)\b|'s",
    ),
        concat!(
        r"请|帮我|给我|麻烦|一下|谢谢|取消掉?|删[除去]?掉?|清除|清空|移除|撤销|关闭|关掉|关了|停止|去掉|不用再?|不需要再?|",
        r"不要[了再]?|别再?|的?提醒我?|的?闹钟|我的|关于|那个|这个|刚才的?|[把它了吧]|^我",
    );
    /// What is left of a cancellation of every reminder.
    all: r"^(?:all|every|everything| )+$", r"^(?:所有|全部|都|的| )+$";
    all_implied: r"reminders|reminder list", r"清空";
    reminder_time_key: r"remind", r"提醒";
    unit_key: r"celsius|fahrenheit|temperature unit", r"摄氏|华氏|温度单位";
    name_key: r"my name|call me", r"我的?名字|我叫|叫我";
    city_key: r"\b(?:i live|based in|moved to|city|home ?town|my home is|location)\b",
        r"我住|住在|住址|家在|搬到|常驻|城市";
}

forms! {
    /// "If it rains, remind me", with what comes `before`, the `condition` and the `action`.
    condition_first: [concat!(
        r"^(?:(?<before>.*?)[,;.?]? +(?:and |but |then )?)??(?:if|in case) (?<condition>.+?)(?:,? then |, *|",
        r" )(?<action>(?:please |can you |could you )?(?:remind me|(?:set|add|create) (?:a |an )|cancel |",
        r"delete |wake me|ping me).*)$",
    )],
        [
        concat!(
            r"^(?<before>.*?)(?:如果|要是|假如|若是?|万一)(?<condition>.+?)(?:的话)?(?:[，, ]+(?:就|则|那就)?|就|",
            r"则)(?<action>.*(?:提醒|叫我).*)$",
        ),
        concat!(
            r"^(?<before>.*?)(?:如果|要是|假如|若是?|万一)(?<condition>.+?)(?:的话)?(?<action>(?:请|记得)?(?:提醒|",
            r"叫)我.*)$",
        ),
    ];
    /// Like `condition_first`, for a sentence that does not open with "if".
    condition_implied: [concat!(
        r"^(?:(?<before>.*?)[,;.?]? +(?:and |then )?)??(?<action>(?:remind me|set a reminder|",
        r"cancel ).*?),? (?:but )?(?:only )?(?:if|in case) (?<condition>.+)$",
    )],
        [
        r"^(?:(?<before>.*)[，,。；？])?(?<condition>[^，,。；？]+?)(?:的话[，,]?就?|就)(?<action>.*提醒我.*)$",
    ];
    /// Each gives what to remind of as `it`.
    reminder_text: [
        r"^(?:please )?(?:add|put) (?<it>.+) (?:to|on|in) (?:my|the) (?:list of )?reminder",
        concat!(
            r"\b(?:remind(?:ed|er)?|forget|remember|alarm|timer|note|told|(?:ping|nudge|alert|notify|tell|",
            r"wake) me(?: up)?|a shout|let me know)\b(?: (?:me|us))?(?: set| later| again|",
            r" for me)*(?:,? +(?:to tell me to|to remind me (?:to|about|of)|to|that|about|of|for|saying|called)\b|",
            r"[:,-]| |$) *(?<it>.*)",
        ),
        r"^(?<it>.+?)[,，;；.。] *(?:so |please |can you )*remind",
    ],
        [
        r"^(?:请|帮我)*把(?<it>.+?)(?:加|添加|放|记)[到入进].*提醒",
        r"(?:提醒(?:一下)?我|叫我|喊我|通知我|告诉我|帮我记着)(?:一下)?(?:记得|别忘了|要)?(?<it>.*)",
        r"(?:别|不要)(?:让我)?忘[了记](?:提醒我)?(?<it>.*)",
        r"(?:设置?|定|添加|加|创建|新建|安排|需要)一?[个条]?的?(?<it>.*?)的?(?:提醒|闹钟)$",
        r"(?:提醒|闹钟)(?:我们?|一下)*[，,：: ]*(?<it>.*)",
        r"^(?<it>.+?)[,，;；.。] *(?:请|到时候?|记得)*提醒",
    ];
    reminder_id: [r"(?:^|reminder |number |no\. ?|id |#)(?<it>[0-9]+)$"],
        [r"(?:^|#|提醒 ?|编号 ?)(?<it>[0-9]+)(?: ?号.*)?$", r"(?<it>[0-9]+) ?号提醒"];
    name: [r"(?:name is|call me)(?<it>[^,，]+)"], [r"(?:名字[是叫]|叫我|我叫)(?<it>[^,，]+)"];
    city: [r"(?:live|based|moved|city|town|home) (?:is in|in|is|to) (?<it>[^,，]+)"],
        [r"(?:住在|家在|搬到|常驻|城市(?:是|设为))(?<it>[^,，了]+)"];
    key_and_value: [r"\bmy (?<key>.+?) (?:is|are|to) (?<value>.+)"],
        [r"我的?(?<key>[^，,]+?)(?:是|设为|改为|改成|在)(?<value>.+)"];
    fact: [r"(?:remember|keep in mind|note)(?: that)?[:, ](?<it>.+)"], [r"(?:记住|記住|记一下)(?<it>.+)"];
    forgotten_key: [r"\b(?:my|that) (?<it>.+)"], [r"我的(?<it>.+?)(?:忘掉|忘了|删掉|删了)?[了吧]*$"];
}
