//! The Chinese phrases that tools and the time grammar listen for.

use crate::language::Phrases;

pub const PHRASES: Phrases = Phrases {
    // Around a time
    before_time: "在|于|到了|等到|大约|大概",
    after_time: "左右|前后|之前|以前|整|的时候|时候|准时",
    within_time: "、|的|到|至|或|或者|和",
    cue_before_time: "提醒我|叫我|提醒",
    cue_after_time: "提醒|叫我|叫醒|喊我|通知我|记得|请提醒|再提醒",
    morning_occasion: "起床|叫醒|早饭|早餐|晨跑",
    night_occasion: "晚饭|晚餐|睡觉",
    first_pass: "第一次|第一个",
    second_pass: "第二次|第二个",
    possessive: "的",
    before_topic: "",
    reminder: "",
    before_subject: "",

    // Reminders and preferences
    all_reminders: "全部|所有|都",
    newest_reminder: "刚才|刚刚|刚才的|刚才那个|最新的",
    any_reminder: "提醒|那个|这个|那条|关于|的",
    home_city_key: "常住城市|城市|默认城市",
    reminder_time_key: "默认提醒时间|提醒时间",
    unit_key: "温度单位",
    name_key: "名字|姓名",
    every_key: "全部|所有",
    celsius_value: "摄氏",
    fahrenheit_value: "华氏",

    // What is asked of kb itself
    about_models: "模型|规划器",
    about_context: "上下文|历史|对话|几轮|窗口",
    about_files: "文件|目录|磁盘",
    about_collection: "知识库|索引|多少文档|多少份",
    about_network: "联网|上网|网络",
    about_preferences: "偏好|关于我|我的名字|我叫|我是谁|我住|记住了|记得我|我的城市|常住",
    about_tools: "工具|功能|能力|本领|做什么|做些什么|干什么|会什么|做啥|干啥|干嘛|帮我",
    about_os: "操作系统|什么系统|平台|架构",
    about_cpu: "处理器|核",
    about_memory: "内存",
    about_process: "内存|占用|使用率|进程|多久",

    // Documents
    gist: "会议|讨论|决定|决议|讲|说|聊|谈|内容|总结|结论|主要|纪要|记录|有|事|上|里|中|开",
    version: "旧|新|版",

    // Places
    before_unspaced_place: "请问|请|麻烦|帮我|帮忙|给我|告诉我|我想知道|我想|想知道|我要|查询|查查|查看|查|看看|看|\
        问问|问|一下|下|那么|那|如果|要是|假如|我在|在|我去|去|顺便|再|还有|然后|现在|目前|最近|换成|的",
    after_unspaced_place: "的|天气|气温|温度|湿度|气候|预报|会|有|要|是|下雨|下雪|下不下|冷|热|刮风|风大|多少度|几度|\
        现在|目前|最近|那边|这边|那里|几点|时间|当地|呢|怎么样|如何|晴|需要",
    no_unspaced_place: "我|你|他|这|那|哪|外面|外边|室外|户外|本地|当地|当前|出门|出去|什么|怎么|多|几|不|吗|能|可以|\
        应该|最高|最低|平均|具体|实时|天|今|明|家|适合|用|穿|带|一|还|和|摄氏|华氏",
    before_place: "",
    no_place: "",
    after_place: "",

    // Weather
    rain: "雨|伞|降水",
    dry: "",
    snow: "雪",
    storm: "打雷|雷雨|雷暴|冰雹",
    fog: "雾",
    sunny: "晴|太阳|天气好|好天气|天气不错|防晒",
    cloudy: "多云|阴天",
    windy: "刮风|大风|有风|风大",
    cold: "冷|凉|外套|羽绒服|秋裤",
    warm: "暖",
    hot: "热",
    freezing: "零下|结冰",
    bad_weather: "天气不好|天气差",
    below: "低于|不到|小于",
    above: "高于|超过|大于",
    or_below: "以下",
    or_above: "以上",
    minus: "零下",
    degrees: "度",
    fahrenheit_unit: "华氏度",
    celsius_unit: "摄氏度",
    not_degrees: "",
    fahrenheit: "华氏",
    celsius: "摄氏",
    now: "现在",
    negation: "不|没|除非",
    false_negation: "是不是|会不会|有没有|要不要|能不能|可不可以|不到|不错",
    how_much: "多冷|多热|多大|多少|几度",

    // Arithmetic
    before_sum: "计算|算一下|帮我|请",
    idioms: "一下|一共|一算|一起|加班|参加|添加|更加|除了|删除|负责|模型",
    pi: "圆周率",
    half: "一半|半",
    and_a_half: "",
    one_of: "",
    decimal_point: "点",
    before_percent: "百分之",
    after_percent: "",
    after_denominator: "分之",
    before_tenths: "打|打个",
    after_tenths: "折",
    fold: "倍",
};
