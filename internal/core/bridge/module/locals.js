// Finds the tokens that stand for a stack's locals, so that the rules can read what those hold.
"use strict";
const { LazyBase, TerraformLocal, Tokenization } = require("cdktf");
const { resolve, toText } = require("./objects");

const stringToken = /\$\{TfToken\[[\w.]+\]\}/g;

function expressionOf(stack, token) {
  try {
    return Tokenization.reverseString(token).firstToken instanceof LazyBase ? undefined : resolve(stack, token);
  } catch {
    return undefined; // cdktf reports that itself.
  }
}

// Returns the value of each token, in the members' attributes or in another local, that is a reference to a local.
function localsIn(stack, constructs, overrides, attributeTexts) {
  const values = new Map();
  for (const local of constructs.filter((construct) => construct instanceof TerraformLocal)) {
    const id = local.friendlyUniqueId;
    if (overrides.locals?.[id] === undefined) {
      values.set(`\${local.${id}}`, local.toTerraform().locals[id]);
    }
  }
  if (values.size === 0) {
    return undefined;
  }
  const tokens = new Set([toText([...values.values()]), ...attributeTexts()].flatMap((text) => text.match(stringToken) ?? []));
  const found = [...tokens].map((token) => [token, values.get(expressionOf(stack, token))]);
  return Object.fromEntries(found.filter(([, value]) => ["string", "number", "boolean"].includes(typeof value)));
}

module.exports = { localsIn };
