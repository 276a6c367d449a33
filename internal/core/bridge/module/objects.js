// Small ways to lean on cdktf's objects.
"use strict";
const cdktf = require("cdktf");

const resolver = new cdktf.DefaultTokenResolver(new cdktf.StringConcat());

const resolve = (stack, value, preparing = false) => cdktf.Tokenization.resolve(value, { scope: stack, resolver, preparing });

const isPlain = (value) => typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;

// A shallow copy of an object, in which some members differ. To jsii it is the same object.
const view = (object, members) =>
  Object.create(Object.getPrototypeOf(object), { ...Object.getOwnPropertyDescriptors(object), ...Object.getOwnPropertyDescriptors(members) });

// What a stack's own overrides add to it, which is the JSON that it would have without constructs.
function stackOverrides(stack) {
  try {
    return cdktf.TerraformStack.prototype.toTerraform.call(view(stack, { node: view(stack.node, { children: [] }) }));
  } catch {
    return {}; // cdktf reports that itself.
  }
}

// JSON in which each resolvable is a string token.
const toText = (data) =>
  JSON.stringify(data, function (key, value) {
    return cdktf.Tokenization.isResolvable(this[key]) ? cdktf.Token.asString(this[key]) : value;
  });

module.exports = { isPlain, resolve, view, stackOverrides, toText };
