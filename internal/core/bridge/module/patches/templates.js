// Tokens in text. cdktf takes the characters beside a number token for a part of it, guesses
// from the last "${" or "}" whether a token needs braces, and takes quadratic time over both.
"use strict";
const { Token, Tokenization, TokenizedStringFragments } = require("cdktf");
const { TokenString } = require("cdktf/lib/tokens/private/encoding");

// As Go's %v and JavaScript print one.
const numberToken = /-8\.1\d+e\+298/g;
const stringToken = /\$\{TfToken\[[\w:.-]+\]\}/;
const marks = new RegExp(`${stringToken.source}|${/\$\$\{(?!TfToken\[)|%%\{|[$%]?\{|\\["\\]|["}]|\r(?!\n)|^\ufeff/.source}`, "g");

// Returns text in which every token is a string token.
const withStringTokens = (text) =>
  text.replace(numberToken, (printed) => {
    try {
      return Token.asString(Tokenization.reverseNumber(Number(printed)) ?? printed);
    } catch {
      return printed; // It was rounded, as the check of the finished stack will say.
    }
  });

// A "$" directly before an interpolation would escape it.
function beforeInterpolation(text) {
  let end = text.length;
  while (text[end - 1] === "$") {
    end--;
  }
  return text.slice(0, end) + '${"$"}'.repeat(text.length - end);
}

// Terraform reads no interpolation after a lone carriage return, and drops a first byte order mark.
const constants = { "\r": '${"\\r"}', "\ufeff": '${"\\ufeff"}' };

// open has "{" for each expression or object that is open, and '"' for each string within one.
function follow(open, mark) {
  const inExpression = open.at(-1) === "{";
  if (inExpression ? mark === "}" : open.length > 0 && mark === '"') {
    open.pop();
  } else if (inExpression ? mark.endsWith("{") || mark === '"' : mark === "${" || mark === "%{") {
    open.push(mark.at(-1));
  }
}

// A token gets braces in text, and none in an expression.
function resolveTemplate(template, context) {
  const allBare = context.suppressBraces;
  const open = [];
  let result = "";
  let done = 0;
  for (const { 0: mark, index } of template.matchAll(marks)) {
    const isToken = mark.length > 3;
    if (!isToken && (allBare || open.length > 0 || !constants[mark])) {
      follow(open, mark);
      continue;
    }
    context.suppressBraces = allBare || open.at(-1) === "{";
    const value = `${(isToken ? context.resolve(Tokenization.reverseString(mark).firstToken) : constants[mark]) ?? ""}`;
    const before = template.slice(done, index);
    result += (value.startsWith("${") ? beforeInterpolation(before) : before) + value;
    done = index + mark.length;
  }
  context.suppressBraces = allBare;
  return result + template.slice(done);
}

const { forString } = TokenString;

// Only the resolver says whether it wants escapes.
TokenString.forString = (text, withEscapes) => {
  if (withEscapes === undefined) {
    return forString(text);
  }
  const template = withStringTokens(text);
  const first = stringToken.exec(template)?.[0];
  // A token by itself may resolve to any type.
  if (first === undefined || first === template) {
    return forString(template);
  }
  const whole = new TokenizedStringFragments();
  whole.addToken({ resolve: (context) => resolveTemplate(template, context) });
  return { test: () => true, split: () => whole };
};

// No number token is left by then.
TokenString.forNumbers = () => forString("");

module.exports = { beforeInterpolation, stringToken, withStringTokens };
