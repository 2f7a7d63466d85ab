// @ts-check
// Why a file was not read, in Chinese. The server stores its reasons in English, for the terminal and the log too.

import { isChinese } from "./text.js";

/** The opening of each reason, with all of it in Chinese. @type {[RegExp, string][]} */
const REASONS = [
  [/^the file is damaged, or not what its name says/, "文件已损坏，或内容与扩展名不符。请打开后重新保存，或另取一份。"],
  [/^the file is damaged or needs more than (\d+) MB/, "文件已损坏，或读取所需内存超过 $1 MB。请重新保存、拆分，或调高 ingest.memory_mb。"],
  [/^the file is encrypted/, "文件有密码保护。请另存一份没有密码的副本。"],
  [/^the file is empty/, "文件是空的。"],
  [/^the file holds no text/, "文件中没有文字。"],
  [/^the file is (\d+) MB and the limit is (\d+) MB/, "文件有 $1 MB，超过了 $2 MB 的上限。请拆分，或调高 ingest.file_mb。"],
  [/^the file unpacks to (\d+) MB and the limit is (\d+) MB/, "文件解压后有 $1 MB，超过了 $2 MB 的上限。请拆分，或调高 ingest.unpacked_mb。"],
  [/^the file is past a limit of its format/, "文件超出了该格式的限制。请拆分，或另存为 PDF 或 XLSX。"],
  [/^the content is binary/, "内容是二进制数据，不是文本。请改用正确的扩展名，或另存为 UTF-8。"],
  [/^the content is nested deeper than the limit of (\d+)/, "内容的嵌套超过了 $1 层。请改成层次较少的形式。"],
  [/^kb does not read (\S+) files; if it shows text/, "kb 不读取 $1 文件。如果其中有文字，请另存为 PNG 或 JPEG。"],
  [/^kb does not read (\S+) files; save a transcript/, "kb 不读取 $1 文件。请把文字稿保存为文本。"],
  [/^kb does not read (\S+) files; unpack/, "kb 不读取 $1 文件。请解压后导入其中的文件。"],
  [/^kb does not read (\S+) files; .*?(PDF|EPUB|CSV|\.mbox)/, "kb 不读取 $1 文件。请转换为 $2 格式。"],
  [/^the name has no extension/, "文件名没有扩展名。如果是文本，请加上 .txt。"],
  [/^the name is not valid Unicode/, "文件名不是有效的 Unicode。请重命名。"],
  [/^not valid JSON: line (\d+)/, "JSON 的第 $1 行有误。请修正，或把扩展名改为 .txt。"],
  [/^a quote on line (\d+) is never closed/, "第 $1 行的引号没有闭合，之后的各行无法区分。请补上或删去引号。"],
  [/^a picture, which only OCR reads/, "图片只能用 OCR 识别。请开启 ingest.ocr。"],
  [/^a picture has (\S+) million pixels and the limit is (\d+)/, "图片有 $1 百万像素，超过了 $2 百万的上限。请缩小图片，或调高 ingest.megapixels。"],
  [/^the picture shows no text/, "图片中没有文字，或只有很少几个字。"],
  [/^OCR (?:stopped|has not read)/, "OCR 未能识别其中的图片。请稍后重新导入。"],
  [/^an Office lock file/, "这是 Office 的锁定文件，文档本身会被读取。"],
  [/^a link, which is not followed/, "这是链接，kb 不会跟随。如需读取其目标，请直接用 kb ingest 指定。"],
  [/^not an ordinary file/, "这不是普通文件。"],
  [/^it holds credentials/, "文件中有私钥或密码等凭据。如确需读取，请直接用 kb ingest 指定该文件。"],
  [/^it only points to a file in Git LFS/, "它只是 Git LFS 的指针。请安装 git-lfs 后重新获取。"],
  [/^its document was deleted before/, "上传完成前，该文档已被删除。"],
  [/^the book is copy-protected/, "这本书有版权保护（DRM）。请使用没有保护的版本。"],
  [/^the message has only a rich-text body/, "邮件只有富文本正文。请另存为 .eml。"],
  [/^the page needs JavaScript/, "该网页需要 JavaScript 才能显示文字。请用浏览器保存后再导入。"],
  [/^reading took longer than the limit of (\d+) s/, "读取时间超过了 $1 秒。请拆分文件，或调高 ingest.timeout_seconds。"],
  [/^permission denied/, "没有读取权限。请允许运行 kb 的用户读取此文件。"],
  [/^cannot (?:be read|start a process)/, "暂时无法读取。请确认文件能打开，然后重新导入。"],
  [/^left out as hidden by its author/, "作者隐藏的内容未被读取。如需读取，请开启 ingest.hidden_content。"],
];

/** One that is not listed is given in the server's own words. @param {string} reason */
export function reasonFor(reason) {
  const inChinese = (/** @type {string} */ one) => {
    const [opening, words] = REASONS.find(([opening]) => opening.test(one)) ?? [];
    return opening && words ? String(opening.exec(one)?.[0]).replace(opening, words) : one;
  };
  return isChinese ? reason.split(". Also, ").map(inChinese).join("") : reason;
}
