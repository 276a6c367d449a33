// Ways to show cdktf less of a stack than it has, which copy its objects with their private state.
"use strict";
const cdktf = require("cdktf");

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

// Resolving them could call a Lazy of the program's.
const unresolvedOverrides = (stack) => stack.rawOverrides;

module.exports = { view, stackOverrides, unresolvedOverrides };
