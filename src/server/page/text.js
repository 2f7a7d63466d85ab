// @ts-check
// Every word of the page, as [English, Chinese]. `{0}` stands for an argument.

const WORDS = /** @type {const} */ ({
  ask: ["Ask", "提问"],
  askPlaceholder: ["Ask about your documents", "就你的文档提问"],
  cancel: ["Cancel", "取消"],
  close: ["Close", "关闭"],
  collection: ["Collection", "知识库"],
  conversations: ["Conversations", "对话"],
  darkTheme: ["Dark", "深色"],
  delete: ["Delete", "删除"],
  deleteConversation: ["Its questions and answers are erased.", "其中的问题和回答将被清除。"],
  deleteDocument: [
    "It leaves this collection. A file in a folder on the server stays where it is.",
    "它将从此知识库中移除。服务器文件夹中的原文件不受影响。",
  ],
  deleteNamed: ["Delete “{0}”?", "删除“{0}”？"],
  dismiss: ["Dismiss", "知道了"],
  documents: ["Documents", "文档"],
  done: ["Added", "已添加"],
  dropHere: ["Drop files here, or choose some", "把文件拖到这里，或点击选择"],
  dropNow: ["Drop to add to the collection", "松开即可加入知识库"],
  earlier: ["Show earlier text", "显示前文"],
  embedding: ["Learning its meaning", "正在生成向量"],
  emptyLead: [
    "Then ask in your own words. Each answer quotes them and shows where it comes from.",
    "然后用自己的话提问。每个回答都引用原文，并标明出处。",
  ],
  emptyReadOnly: [
    "This collection is empty, and your token cannot add to it. Ask whoever runs this server.",
    "此知识库还没有文档，而你的令牌不能添加文档。请联系服务器管理员。",
  ],
  emptyTitle: ["Add your first documents", "先添加一些文档"],
  exampleAbout: ["Show me {0}", "读一下 {0}"],
  exampleList: ["Which documents do you have?", "你有哪些文档？"],
  exampleReminder: ["Remind me in 10 minutes to stretch", "10分钟后提醒我起来活动"],
  failed: ["Failed", "失败"],
  failedFiles: ["Could not be read ({0})", "无法读取（{0}）"],
  fallback: ["The built-in planner took over", "已改用内置规划器"],
  filter: ["Filter by name", "按名称筛选"],
  formats: ["PDF, Word, slides, sheets, Markdown, HTML, text and code", "PDF、Word、幻灯片、表格、Markdown、HTML、文本和代码"],
  guard: ["Corrected the model", "已纠正模型"],
  indexing: ["Indexing", "正在建立索引"],
  keys: ["Enter to ask · Shift+Enter for a new line · / to come back here", "Enter 提问 · Shift+Enter 换行 · 按 / 回到输入框"],
  later: ["Read on", "继续阅读"],
  lightTheme: ["Light", "浅色"],
  line: ["line {0}", "第 {0} 行"],
  lines: ["lines {0}", "第 {0} 行"],
  menu: ["Menu", "菜单"],
  nearest: ["Nearest passages", "最接近的段落"],
  newChat: ["New conversation", "新对话"],
  noConversations: ["None yet", "暂无对话"],
  noMatch: ["No document has that in its name.", "没有名称匹配的文档。"],
  noReminders: ["Nothing is coming up.", "暂无待办提醒。"],
  offline: ["The server does not answer.", "服务器没有响应。"],
  otherLanguage: ["中文", "English"],
  page: ["page {0}", "第 {0} 页"],
  passage: ["1 passage", "1 个段落"],
  documentGone: ["This document has since been moved or removed.", "这份文档已被移动或删除。"],
  passageGone: ["The document has changed, and no longer holds this passage.", "文档已更改，其中不再有这一段。"],
  passages: ["{0} passages", "{0} 个段落"],
  question: ["Question", "问题"],
  queued: ["Waiting", "排队中"],
  readOnly: ["Your token cannot add documents.", "你的令牌不能添加文档。"],
  reading: ["Reading", "正在读取"],
  reminder: ["Reminder", "提醒"],
  reminders: ["Reminders", "提醒"],
  remindersLead: [
    "Set one in a conversation, as in “Remind me on Friday at 3 pm to send the report”. It appears at the top of this page when it falls due.",
    "在对话中设置提醒，例如“周五下午三点提醒我发报告”。到时间后，它会显示在页面顶部。",
  ],
  retry: ["Try again", "重试"],
  row: ["row {0}", "第 {0} 行"],
  rows: ["rows {0}", "第 {0} 行"],
  sending: ["Sending", "正在上传"],
  showMore: ["Show more", "显示更多"],
  signIn: ["Continue", "继续"],
  signInText: ["Whoever runs it can make you one with “kb token add”. It is kept in this browser.", "管理员可以用“kb token add”为你生成。令牌只保存在此浏览器中。"],
  signInTitle: ["This server needs a token", "此服务器需要令牌"],
  signInWrong: ["That token is wrong, or has been revoked.", "令牌有误，或已被撤销。"],
  signOut: ["Sign out", "退出"],
  skippedFiles: ["Skipped ({0})", "已跳过（{0}）"],
  slide: ["slide {0}", "第 {0} 张幻灯片"],
  source: ["Source {0}: {1}", "出处 {0}：{1}"],
  sources: ["Sources", "出处"],
  stop: ["Stop", "停止"],
  stopped: ["Stopped.", "已停止。"],
  thinking: ["Working…", "正在处理…"],
  token: ["Token", "令牌"],
  waiting: ["Waiting for another ingest", "正在等待其他导入任务"],
  welcomeLead: [
    "Each answer quotes your documents and shows where it comes from. When kb is unsure it says so, and it can still be wrong, so read the source.",
    "每个回答都引用你的文档，并标明出处。没有把握时 kb 会说明，但它仍可能出错，请核对原文。",
  ],
  welcomeTitle: ["What would you like to know?", "想了解什么？"],

  add_reminder: ["Set a reminder", "设置提醒"],
  calculate: ["Calculate", "计算"],
  cancel_reminder: ["Cancel a reminder", "取消提醒"],
  file_read: ["Read a document", "阅读文档"],
  get_current_time: ["Check the time", "查看时间"],
  get_weather: ["Look up the weather", "查询天气"],
  list_documents: ["List the documents", "列出文档"],
  list_reminders: ["List reminders", "列出提醒"],
  llm_config: ["Check kb’s set-up", "查看 kb 配置"],
  remember: ["Remember", "记住偏好"],
  search_knowledge: ["Search the documents", "搜索文档"],
  system_info: ["Check the system", "查看系统信息"],
  undo: ["Undo the last change", "撤销上一次改动"],
});

/** @typedef {keyof typeof WORDS} Word */

export const isChinese = (localStorage.getItem("kb.language") ?? navigator.language).startsWith("zh");
export const locale = isChinese ? "zh-CN" : "en";

/** @param {Word} word @param {...(string | number)} values */
export function t(word, ...values) {
  return WORDS[word][isChinese ? 1 : 0].replace(/\{(\d)\}/g, (_, index) => String(values[index]));
}

/** The page's wording for a name that the server sent, or else the name. @param {string} name */
export function nameOf(name) {
  return Object.hasOwn(WORDS, name) ? t(/** @type {Word} */ (name)) : name;
}

/** @param {string} time RFC 3339 */
export function formatTime(time) {
  return new Date(time).toLocaleString(isChinese ? locale : undefined, { dateStyle: "medium", timeStyle: "short" });
}

/** @param {import("./api.js").Passage} passage */
export function formatPlace({ lines, page, slide, sheet, rows }) {
  /** @param {[number, number]} span @param {Word} one @param {Word} several */
  const range = ([first, last], one, several) => (first === last ? t(one, first) : t(several, `${first}–${last}`));
  const parts = [lines && range(lines, "line", "lines"), page && t("page", page), slide && t("slide", slide), sheet, rows && range(rows, "row", "rows")];
  return parts.filter(Boolean).join(", ");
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
