// The references that getters have made. Within their own stack they are constant, so each is resolved once.
"use strict";
const { Token } = require("cdktf");
const { resolve } = require("./objects");

// By the JSON of its token.
const references = new Map();

function add(element, path) {
  const token = Token.asString(element.interpolationForAttribute(path));
  references.set(JSON.stringify(token), { stack: element.cdktfStack, token });
  return token;
}

const wholeToken = /(?<=[:,[])"\$\{TfToken\[[\w.]+\]\}"(?!:)/g;
// Any other token, a value of a map token, and the keys that cdktf's copies treat specially.
const needsCdktf = /TfToken|e\+\d{3}|map token|"__proto__"|"constructor"/;

// Returns attributes, as JSON text, with the references resolved. It is undefined if there is more to resolve.
function resolveIn(stack, text) {
  const resolved = text.replace(wholeToken, (json) => {
    const reference = references.get(json);
    return reference?.stack === stack ? (reference.json ??= JSON.stringify(resolve(stack, reference.token))) : json;
  });
  return needsCdktf.test(resolved) ? undefined : resolved;
}

module.exports = { add, resolveIn };
