// The Node.js half of the bridge. The file .jsii declares what Go may call.
"use strict";
const cdktf = require("cdktf");
const constructs = require("./constructs");
const go = require("./go");
const stacks = require("./stacks");

class Calls {
  static invalidate() {
    go.invalidate();
  }

  static reference(number, path) {
    return cdktf.Token.asString(go.element(number).interpolationForAttribute(path));
  }

  static locate(node) {
    return JSON.stringify({ app: stacks.appId(node), path: node.path });
  }

  // As text, since jsii drops the nulls in an object.
  static render(stack) {
    return JSON.stringify(stack.toTerraform());
  }

  static synth(node) {
    stacks.synth(node.root);
  }
}

module.exports = { Calls, ...constructs };
for (const [name, type] of Object.entries(module.exports)) {
  type[Symbol.for("jsii.rtti")] = { fqn: `kubesynth.${name}`, version: "1.0.0" };
}
