// @ts-check
// The words of the page, as [English, Chinese]. `{0}` stands for an argument.

const WORDS = /** @type {const} */ ({
  answerFile: ["The document that answers it", "含有答案的文档"],
  answerWords: ["Words that the right answer holds", "正确答案包含的词语"],
  ask: ["Ask", "提问"],
  askDocument: ["Ask this document", "向此文档提问"],
  askedOf: ["Asked of: {0}", "提问范围：{0}"],
  askPlaceholder: ["Ask about your documents", "就你的文档提问"],
  asksCollection: ["This conversation asks the collection “{0}”.", "此对话向知识库“{0}”提问。"],
  asPage: ["Show the page", "查看页面"],
  asText: ["Show the text", "查看文字"],
  away: ["The server does not answer. This page will carry on when it is back.", "服务器没有响应。恢复后本页面会自动继续。"],
  badPattern: ["That is not a usable regular expression.", "这不是可用的正则表达式。"],
  bestFirst: ["The best passages come first.", "最相关的段落排在前面。"],
  bestPassages: ["Best passages", "最相关段落"],
  blankSearch: ["Type some words to search for.", "请输入要搜索的内容。"],
  cancel: ["Cancel", "取消"],
  cancelled: ["Cancelled", "已取消"],
  cell: ["cell {0}", "第 {0} 个单元格"],
  changeScope: ["Choose documents…", "选择文档…"],
  chartOfSome: ["The chart has the first {0} of {1} groups. A download has them all.", "图中是 {1} 组中的前 {0} 组，下载的文件包含全部。"],
  clear: ["Clear evidence", "依据明确"],
  close: ["Close", "关闭"],
  collection: ["Collection", "知识库"],
  conversations: ["Conversations", "对话"],
  correctionText: ["Leave both empty if the documents do not answer this.", "如果文档中没有答案，两项都留空。"],
  correctionTitle: ["What is the right reply?", "正确的回答是什么？"],
  counted: ["{0}: {1}", "{0}：{1}"],
  darkTheme: ["Dark", "深色"],
  datesSwapped: ["The first date is later than the last. Swap them.", "起始日期晚于截止日期，请对调。"],
  delete: ["Delete", "删除"],
  deleteConversation: ["Its questions, answers and ratings are erased.", "其中的问题、回答和评价将被清除。"],
  deletedDocument: ["a deleted document", "已删除的文档"],
  deleteDocument: [
    "It leaves this collection. A file in a folder on the server stays where it is.",
    "它将从此知识库中移除。服务器文件夹中的原文件不受影响。",
  ],
  deleteNamed: ["Delete “{0}”?", "删除“{0}”？"],
  deleteUpload: ["It was uploaded, so the server’s only copy of the file is deleted too.", "这是上传的文件，服务器上的唯一副本也将一并删除。"],
  dismiss: ["Dismiss", "知道了"],
  documentChanged: ["This document has changed since you opened it.", "这份文档在你打开后已被更改。"],
  documentGone: ["This document has since been moved or removed.", "这份文档已被移动或删除。"],
  documents: ["Documents", "文档"],
  documentUpdated: ["This document has been updated since that reply. The marked text is still as it was cited.", "这份文档在该回答之后更新过，标出的文字与引用时相同。"],
  done: ["Added", "已添加"],
  downloadCsv: ["Download as CSV", "下载 CSV"],
  downloading: ["Downloading the model {0}: {1} of {2} MB. This happens only once.", "正在下载模型 {0}：{1} / {2} MB。只需下载一次。"],
  downloadRatings: ["Download your ratings as a test set", "把你的评价下载为测试集"],
  downloadXlsx: ["Download as XLSX", "下载 XLSX"],
  dropHere: ["Drop files here, or choose some, to add to “{0}”", "把文件拖到这里，或点击选择，加入“{0}”"],
  dropNow: ["Drop to add to “{0}”", "松开即可加入“{0}”"],
  dropQuestion: ["Drop this question", "放弃这个问题"],
  earlier: ["Show earlier text", "显示前文"],
  editSql: ["Edit the SQL", "修改 SQL"],
  embedding: ["Learning its meaning", "正在生成向量"],
  emptyHint: [
    "Good ones to start with: a handbook, contracts, meeting notes, or a spreadsheet of costs. The first ones may start a download of kb’s models.",
    "可以先添加员工手册、合同、会议记录或费用表格。首次添加时，kb 可能需要下载模型。",
  ],
  emptyLead: [
    "Then ask in your own words. Each answer quotes them and shows where it comes from.",
    "然后用自己的话提问。每个回答都引用原文，并标明出处。",
  ],
  emptyReadOnly: [
    "This collection is empty, and your token cannot add to it. Ask whoever runs this server.",
    "此知识库还没有文档，而你的令牌不能添加文档。请联系服务器管理员。",
  ],
  emptyTitle: ["Add your first documents", "先添加一些文档"],
  enlarge: ["Enlarge", "放大"],
  everyMatch: ["Every match", "所有匹配"],
  everyPattern: ["Regular expression", "正则表达式"],
  exampleList: ["Which documents do you have?", "你有哪些文档？"],
  exampleReminder: ["Remind me in 10 minutes to stretch", "10分钟后提醒我起来活动"],
  exampleSummary: ["Summarise {0}", "总结一下 {0}"],
  failed: ["Failed", "失败"],
  failedFiles: ["Could not be read ({0})", "无法读取（{0}）"],
  fallback: ["The built-in planner took over", "已改用内置规划器"],
  filter: ["Filter by name", "按名称筛选"],
  filterPath: ["File, folder or glob", "文件、文件夹或通配符"],
  filters: ["Filters", "筛选条件"],
  filterSince: ["Dated from", "起始日期"],
  filterTag: ["Tag", "标签"],
  filterType: ["Type, such as pdf", "类型，如 pdf"],
  filterUntil: ["Dated until", "截止日期"],
  findingQuestions: ["Looking for questions that these documents answer…", "正在寻找这些文档能回答的问题…"],
  folder: ["folder {0}", "文件夹 {0}"],
  formats: ["PDF, Word, slides, sheets, scans, mail, Markdown, HTML, text and code", "PDF、Word、幻灯片、表格、扫描件、邮件、Markdown、HTML、文本和代码"],
  guard: ["Corrected the model", "已纠正模型"],
  indexing: ["Indexing", "正在建立索引"],
  interrupted: ["This question was cut off before its reply came.", "这个问题在得到回答前被中断了。"],
  keepBoth: ["Keep both", "两个都保留"],
  keys: ["Enter to ask · Shift+Enter for a new line · / to come back here", "Enter 提问 · Shift+Enter 换行 · 按 / 回到输入框"],
  later: ["Read on", "继续阅读"],
  leaveOut: ["Leave out {0}", "移除 {0}"],
  lightTheme: ["Light", "浅色"],
  limitedTo: ["It reaches only: {0}.", "它只能访问：{0}。"],
  line: ["line {0}", "第 {0} 行"],
  lines: ["lines {0}", "第 {0} 行"],
  matches: ["Matches: {0}. Documents: {1}.", "共 {0} 处匹配，涉及 {1} 份文档。"],
  menu: ["Menu", "菜单"],
  moreChoices: ["{0} more. Type a name to find them.", "另有 {0} 项，输入名称即可查找。"],
  nearest: ["Nearest passages", "最接近的段落"],
  newChat: ["New conversation", "新对话"],
  newVersion: ["Is “{0}” a new version?", "“{0}”是新版本吗？"],
  newVersions: ["Are {0} files new versions?", "这 {0} 个文件是新版本吗？"],
  newVersionText: [
    "The collection already has {0}. If you keep both, both answer. One that you replace leaves the collection and past replies. A file in a folder on the server stays there, and later syncs leave it out.",
    "知识库中已有 {0}。两个都保留，则两者都会用于回答。被替换的文档将从知识库和以往的回答中移除；服务器文件夹中的原文件不受影响，但以后同步时不再导入。",
  ],
  nextPage: ["Next page", "下一页"],
  noConversations: ["None yet", "暂无对话"],
  noMatch: ["No document has that in its name.", "没有名称匹配的文档。"],
  none: ["No evidence found", "未找到依据"],
  noPicture: ["The file’s own page cannot be shown, so this is the text that kb read.", "无法显示文件的原始页面，以下是 kb 读到的文字。"],
  noReminders: ["Nothing is coming up.", "暂无待办提醒。"],
  noSuchPath: ["No document is in or called “{0}”. Check the filter.", "没有位于或名为“{0}”的文档，请检查筛选条件。"],
  notAdded: ["Files that were not added: {0}.", "有 {0} 个文件未能添加。"],
  nothingFound: ["Nothing was found.", "没有找到。"],
  notInDocuments: ["The documents do not say", "文档中没有答案"],
  notReplaced: ["Not sent. The earlier file of this name was kept.", "未上传，已保留原有的同名文件。"],
  notSent: ["The page was reloaded or signed out before this was sent. Add it again.", "页面刷新或退出登录时此文件尚未上传，请重新添加。"],
  notSentNamed: ["These files were not sent. Add them again after signing in: {0}", "以下文件尚未上传，请登录后重新添加：{0}"],
  ocr: ["read by OCR", "由 OCR 识别"],
  older: ["Older ones", "更早的对话"],
  otherLanguage: ["中文", "English"],
  page: ["page {0}", "第 {0} 页"],
  pageCount: ["of {0}", "/ {0} 页"],
  pageFailed: ["Page {0} could not be shown. Try again.", "无法显示第 {0} 页，请重试。"],
  pageNumber: ["Page", "页码"],
  passage: ["1 passage", "1 个段落"],
  passageGone: ["This document has changed since it was cited. Nothing is marked, as it no longer has this text there:", "这份文档在被引用后已更改，原处已没有下面这段文字，因此未作标记："],
  passages: ["{0} passages", "{0} 个段落"],
  preparing: ["Preparing the model {0} ({1} MB).", "正在准备模型 {0}（{1} MB）。"],
  previousPage: ["Previous page", "上一页"],
  question: ["Question", "问题"],
  placeInQueue: ["The server is busy. Your question is number {0} in line.", "服务器繁忙，你的问题排在第 {0} 位。"],
  queued: ["Waiting", "排队中"],
  reading: ["Reading", "正在读取"],
  readOnly: ["Your token reads documents, and cannot add or delete any.", "你的令牌只能阅读文档，不能添加或删除。"],
  recognising: ["Reading its pictures", "正在识别图片文字"],
  reminder: ["Reminder", "提醒"],
  reminders: ["Reminders", "提醒"],
  remindersLead: [
    "Set one in a conversation, as in “Remind me on Friday at 3 pm to send the report”. It appears at the top of this page when it falls due.",
    "在对话中设置提醒，例如“周五下午三点提醒我发报告”。到时间后，它会显示在页面顶部。",
  ],
  replace: ["Replace", "替换"],
  replaced: ["Replaced", "已替换"],
  replaceNamed: ["Replace “{0}”?", "替换“{0}”？"],
  replacePath: ["Replace {0}", "替换 {0}"],
  replaceSeveral: ["Replace {0} files?", "替换 {0} 个文件？"],
  replaceText: [
    "You or someone else uploaded a file of the same name to “{1}”, and the server’s only copy of it will go: {0}",
    "“{1}”中已有你或他人上传的同名文件，服务器上它的唯一副本将被删除：{0}",
  ],
  retry: ["Try again", "重试"],
  right: ["Right", "正确"],
  row: ["row {0}", "第 {0} 行"],
  rows: ["rows {0}", "第 {0} 行"],
  rowsOfSome: ["These are the first {0} of {1} rows. A download has them all.", "这是 {1} 行中的前 {0} 行，下载的文件包含全部。"],
  runSql: ["Run", "运行"],
  save: ["Save", "保存"],
  scopeEmptied: ["What this conversation asked has been deleted, so it now asks all documents.", "此对话原先选定的文档已被删除，现在改为向所有文档提问。"],
  scopeShrunk: ["Some of what this conversation asked has been deleted, and is left out.", "此对话选定的部分文档已被删除，已从范围中移除。"],
  scopeText: ["With nothing ticked, it asks all documents.", "不勾选任何一项，则向所有文档提问。"],
  scopeTitle: ["What should this conversation ask?", "此对话向哪些文档提问？"],
  search: ["Search", "搜索"],
  searchConversations: ["Search conversations", "搜索对话"],
  searchKind: ["What to look for", "查找方式"],
  searchWords: ["Words to search for", "要搜索的内容"],
  sending: ["Sending", "正在上传"],
  show: ["Show", "查看"],
  showMore: ["Show more", "显示更多"],
  showNew: ["Show it anew", "查看新版本"],
  signIn: ["Continue", "继续"],
  signInText: ["Whoever runs it can make you one with “kb token add”. It is kept in this browser.", "管理员可以用“kb token add”为你生成。令牌只保存在此浏览器中。"],
  signInTitle: ["This server needs a token", "此服务器需要令牌"],
  signInWrong: ["That token is wrong, or has been revoked.", "令牌有误，或已被撤销。"],
  signOut: ["Sign out", "退出"],
  skippedFiles: ["Skipped ({0})", "已跳过（{0}）"],
  slide: ["slide {0}", "第 {0} 张幻灯片"],
  someRowsMarked: ["Only the first of the rows that were used are marked.", "只标出了所用各行中的前几行。"],
  source: ["Source {0}: {1}", "出处 {0}：{1}"],
  sources: ["Sources", "出处"],
  stalled: ["The connection stalled while it was being sent. Add it again.", "上传时连接中断，请重新添加。"],
  stop: ["Stop", "停止"],
  stopped: ["Stopped.", "已停止。"],
  tableUpdated: ["The table has been updated since this reply, so the file has today’s figures.", "表格在该回答之后更新过，文件中是最新的数据。"],
  thinking: ["Working…", "正在处理…"],
  token: ["Token", "令牌"],
  unchanged: ["Already there", "已存在"],
  unverified: ["kb could not confirm these in the documents:", "kb 未能在文档中核实以下内容："],
  waiting: ["Waiting for another ingest", "正在等待其他导入任务"],
  weak: ["Weak evidence: this may not be the answer", "依据不足：这可能不是答案"],
  welcomeLead: [
    "Each answer quotes your documents and shows where it comes from. When kb is unsure it says so, and it can still be wrong, so read the source.",
    "每个回答都引用你的文档，并标明出处。没有把握时 kb 会说明，但它仍可能出错，请核对原文。",
  ],
  welcomeTitle: ["What would you like to know?", "想了解什么？"],
  wrong: ["Wrong", "错误"],

  add_reminder: ["Set a reminder", "设置提醒"],
  calculate: ["Calculate", "计算"],
  cancel_reminder: ["Cancel a reminder", "取消提醒"],
  ask_each_document: ["Ask each document", "逐份文档提问"],
  compare_documents: ["Compare documents", "比较文档"],
  describe_tables: ["Look at the tables", "查看表格"],
  digest_document: ["Go through a document", "通读文档"],
  file_read: ["Read a document", "阅读文档"],
  find_text: ["Find every match", "查找所有匹配"],
  get_current_time: ["Check the time", "查看时间"],
  get_weather: ["Look up the weather", "查询天气"],
  list_documents: ["List the documents", "列出文档"],
  list_reminders: ["List reminders", "列出提醒"],
  llm_config: ["Check kb’s set-up", "查看 kb 配置"],
  outline_document: ["Outline a document", "列出文档提纲"],
  query_sql: ["Run SQL", "运行 SQL"],
  query_table: ["Query a table", "查询表格"],
  remember: ["Remember", "记住偏好"],
  search_knowledge: ["Search the documents", "搜索文档"],
  system_info: ["Check the system", "查看系统信息"],
  undo: ["Undo the last change", "撤销上一次改动"],

  conflict: ["That clashes with what the server holds.", "这与服务器上已有的内容冲突。"],
  forbidden: ["You are not allowed to do that here.", "你无权进行此操作。"],
  internal: ["The server failed. Its log gives the cause.", "服务器出错了，原因见它的日志。"],
  invalid_request: ["The server cannot take that as it is.", "服务器无法接受：内容可能过长，或格式有误。"],
  no_reply: ["The server did not reply, so that may not have been done.", "服务器没有响应，操作可能未完成。"],
  not_found: ["That is no longer there.", "该内容已不存在。"],
  overloaded: ["The server is busy. Try again in a moment.", "服务器繁忙，请稍后再试。"],
  timeout: ["That took too long, and was stopped.", "处理时间过长，已停止。"],
  too_large: ["That is larger than the server takes.", "内容超过了服务器的大小限制。"],
  unauthorized: ["This server needs a token.", "此服务器需要令牌。"],
  unavailable: ["The server cannot do that just now.", "服务器暂时无法处理。"],
});

/** @typedef {keyof typeof WORDS} Word */

export const isChinese = (localStorage.getItem("kb.language") ?? navigator.language).startsWith("zh");
const locale = isChinese ? "zh-CN" : "en";

/**
 * Gives a function like `t`, for a view that keeps its words in its own file.
 * @template {Record<string, readonly string[]>} Words @param {Words} words
 * @returns {(word: keyof Words, ...values: (string | number)[]) => string}
 */
export function translator(words) {
  return (word, ...values) => words[word][isChinese ? 1 : 0].replace(/\{(\d)\}/g, (_, index) => String(values[index]));
}

export const t = translator(WORDS);

/** Whether `text` has each of the typed words, whatever their case and accents. @param {string} text @param {string} typed */
export function holdsWords(text, typed) {
  const [folded, words] = [text, typed].map((each) => each.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase());
  return words.split(/[\s_-]+/).every((word) => folded.includes(word));
}

/** The page's wording for a name that the server sent, or else the name. @param {string} name */
export function nameOf(name) {
  return Object.hasOwn(WORDS, name) ? t(/** @type {Word} */ (name)) : name;
}

/** An error in the page's words. The server's own are English, and worth giving where they name a limit or a remedy. @param {string} code @param {string} [detail] */
export function explain(code, detail) {
  const isTelling = ["invalid_request", "too_large", "conflict", "unavailable"].includes(code);
  return detail && isTelling && !isChinese ? detail : nameOf(Object.hasOwn(WORDS, code) ? code : "internal");
}

/** @param {string} time RFC 3339 */
export function formatTime(time) {
  return new Date(time).toLocaleString(isChinese ? locale : undefined, { dateStyle: "medium", timeStyle: "short" });
}

/** @param {import("./api.js").Place} place */
export function formatPlace({ part, lines, page, last_page, slide, sheet, rows, cell, seconds, ocr, collection }) {
  /** @param {[number, number]} span @param {Word} one @param {Word} several */
  const range = ([first, last], one, several) => (first === last ? t(one, first) : t(several, `${first}–${last}`));
  const time = seconds !== undefined && new Date(seconds * 1000).toISOString().slice(11, 19);
  const parts = [part, lines && range(lines, "line", "lines"), page && t("page", last_page ? `${page}–${last_page}` : page), slide && t("slide", slide), sheet, rows && range(rows, "row", "rows")];
  return [...parts, cell && t("cell", cell), time, ocr && t("ocr"), collection].filter(Boolean).join(", ");
}

export function translatePage() {
  document.documentElement.lang = locale;
  for (const element of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-text], [data-label]"))) {
    const { text, label, placeholder } = element.dataset;
    if (text) element.textContent = nameOf(text);
    if (label) element.ariaLabel = nameOf(label);
    if (placeholder) element.setAttribute("placeholder", nameOf(placeholder));
  }
}
