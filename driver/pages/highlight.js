// Colours one line at a time. Each language is a pattern whose named groups are CSS classes.

const language = (groups) =>
  new RegExp(
    Object.entries(groups)
      .map(([name, pattern]) => `(?<${name}>${pattern.source})`)
      .join("|"),
    "g",
  );

const STRING = /"(?:\\.|[^"\\])*"/;
const NUMBER = /(?<![\w.])-?(?:0x[\da-fA-F_]+|\d[\d_]*(?:\.\d+)?(?:e[-+]?\d+)?)/;
const SYMBOL = /@(?:"[^"]*"|[\w.$]+)/;

const LANGUAGES = {
  roc: language({
    comment: /#.*/,
    string: STRING,
    keyword: /\b(?:if|else|match|for|in|while|var|return|break|crash|expect|dbg|import|as|and|or|where)\b/,
    type: /\b[A-Z]\w*/,
    symbol: /\b[a-z_]\w*!?(?=\()/,
    number: NUMBER,
  }),
  mlir: language({
    comment: /\/\/.*/,
    string: STRING,
    value: /[%^][\w.#]+/,
    symbol: SYMBOL,
    count: /\brc\.\w+/,
    type: /![\w.]+|\b(?:[if]\d+|str|index|[A-Z]\w*)\b/,
    keyword: /\b[a-z]+\.[\w.]+|\b(?:else|borrowed|module)\b/,
    number: NUMBER,
  }),
  llvm: language({
    comment: /;.*/,
    symbol: SYMBOL,
    string: STRING,
    value: /%[\w.]+|^[\w.]+:/,
    type: /\b(?:i\d+|ptr|float|double|void|label)\b/,
    keyword: /(?<=^ {2}|= )[a-z]+\b|^(?:define|declare)\b/,
    number: NUMBER,
  }),
  asm: language({
    string: STRING,
    comment: /(?:# |\/\/).*/,
    symbol: /^\S+:|\.L\w+|\bfn\.[\w.]+/,
    keyword: /(?<=^\t)[a-z][\w.]*/,
    value: /%\w+/,
    number: NUMBER,
  }),
};

/** The line as text and coloured spans. */
function highlight(line, name) {
  const pieces = [];
  let end = 0;
  for (const match of line.matchAll(LANGUAGES[name])) {
    const kind = Object.keys(match.groups).find((group) => match.groups[group] !== undefined);
    pieces.push(line.slice(end, match.index), html("span", { class: kind }, match[0]));
    end = match.index + match[0].length;
  }
  return [...pieces, line.slice(end)];
}
