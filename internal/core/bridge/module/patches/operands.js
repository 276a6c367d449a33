// The operands of cdktf's operators, conditionals and functions.
"use strict";
const { Token, Tokenization } = require("cdktf");
const { OperatorExpression, conditional, propertyAccess, rawString } = require("cdktf/lib/tfExpression");
const { isPlain } = require("../objects");
const { beforeInterpolation, stringToken, withStringTokens } = require("./templates");

const Expression = Object.getPrototypeOf(OperatorExpression);
const Conditional = conditional().constructor;
const PropertyAccess = propertyAccess().constructor;
const Constant = Token.nullValue().constructor;
const RawString = rawString("").constructor;

// For each stack, the functions in whose text a backslash was read as an escape.
const escapesRead = new WeakMap();

const splitAtTokens = (text) => withStringTokens(text).split(new RegExp(`(${stringToken.source})`));

const withoutTemplates = (text) => text.replace(/([$%])\{/g, "$1$1{");

const escapes = { "\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r" };

// Both return the inside of an HCL string. cdktf's functions want text that is escaped already, but for line feeds and "${".
const exactly = (text) => withoutTemplates(text.replace(/[\\"\n\r]/g, (character) => escapes[character]));
const asEscaped = (text) => text.replace(/[\n\r]/g, (character) => escapes[character]).replaceAll("${", () => "$${");

const escapeSequence = /\\(?:[nrt"\\]|u[\da-fA-F]{4}|U[\da-fA-F]{8})/g;
const directive = /%%\{|%\{~?\s*(?:if|else|endif|for|endfor)\b[^}]*\}/g;
const canBeEscaped = (text) => !/[\\"]|%\{/.test(text.replace(escapeSequence, " ").replace(directive, " "));

// Odd parts are tokens.
function quote(parts, escape) {
  const inside = (part, i) => (i % 2 === 1 ? `\${${part}}` : i + 1 < parts.length ? beforeInterpolation(escape(part)) : escape(part));
  return `"${parts.map(inside).join("")}"`;
}

function textOperand(expression, context, text) {
  if (expression instanceof OperatorExpression) {
    return quote(splitAtTokens(text), exactly);
  }
  // cdktf itself puts the items of a list in quotes.
  const unquoted = /^".*"$/s.test(text) ? text.slice(1, -1) : text;
  if (!canBeEscaped(unquoted)) {
    return quote(splitAtTokens(expression.name ? unquoted : text), exactly);
  }
  if (/\\[^"]/.test(unquoted)) {
    escapesRead.set(context.scope, (escapesRead.get(context.scope) ?? new Set()).add(expression.name ?? "conditional"));
  }
  return quote(splitAtTokens(unquoted), asEscaped);
}

function sourceOf(expression, context, value) {
  if (value === undefined || value === null) {
    return "null";
  }
  if (typeof value === "string" && stringToken.exec(value)?.[0] !== value) {
    return textOperand(expression, context, value);
  }
  const isToken = Token.isUnresolved(value);
  if (Array.isArray(value) && !isToken) {
    return `[${value.map((item) => sourceOf(expression, context, item)).join(", ")}]`;
  }
  if (isPlain(value) && !isToken) {
    const entries = Object.entries(value).map(([key, entry]) => `${keyOf(key)} = ${sourceOf(expression, context, entry)}`);
    return `{${entries.join(", ")}}`;
  }
  // A token gives source text, or the data that it was made from.
  const [token] = Tokenization.reverse(value);
  if (token?.constructor === Constant && typeof token.resolve() === "object") {
    return sourceOf(expression, context, token.resolve());
  }
  const resolved = context.resolve(value);
  return typeof resolved === "object" ? sourceOf(expression, context, resolved) : `${resolved}`;
}

// A template in a key is evaluated, as in Terraform's JSON.
const keyOf = (key) => (key.includes("${") && !stringToken.test(key) ? `"${key}"` : quote(splitAtTokens(key), exactly));

// cdktf writes a conditional without parentheses, so that what follows it would join its last branch.
const needsParentheses = (source) => typeof source === "string" && outsideBrackets(source).includes("?");

function outsideBrackets(source) {
  let depth = 0;
  const keep = (piece) => ((depth += "([{".includes(piece) - ")]}".includes(piece)) === 0 && piece.length === 1 ? piece : "");
  return source.replace(/"(?:[^"\\]|\\.)*"|./gs, keep);
}

Expression.prototype.resolveArg = function (context, value) {
  const source = sourceOf(this, context, value);
  const bindsTighter = this instanceof OperatorExpression || this instanceof PropertyAccess || this instanceof Conditional && value === this.condition;
  return bindsTighter && needsParentheses(source) ? `(${source})` : source;
};

// cdktf takes a right operand of 0, false or "" for none.
OperatorExpression.prototype.resolve = function (context) {
  const bare = context.suppressBraces;
  context.suppressBraces = true;
  const { operator, left, right } = this;
  const isUnary = operator === "!" || operator === "-" && right === undefined;
  const source = isUnary ? operator + this.resolveArg(context, left) : `(${this.resolveArg(context, left)} ${operator} ${this.resolveArg(context, right)})`;
  return bare ? source : `\${${source}}`;
};

// cdktf escapes no backslash, and escapes quotes even where the text is no part of an expression.
RawString.prototype.resolve = function (context) {
  const parts = splitAtTokens(this.str);
  return context.suppressBraces ? quote(parts, exactly) : parts.map((part, i) => (i % 2 === 1 ? part : withoutTemplates(part))).join("");
};

module.exports = { escapesRead };
