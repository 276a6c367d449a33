// The Node.js half of the bridge. The file .jsii declares what Go may call.
"use strict";
const { unresolvedOverrides } = require("./patches"); // First, since it checks the version of cdktf.
const addresses = require("./addresses");
const constructs = require("./constructs");
const go = require("./go");
const { resolveUnderLock, toText } = require("./objects");
const references = require("./references");
const removed = require("./removed");
const stacks = require("./stacks");
require("./synth");

class Calls {
  static invalidate() {
    go.invalidate();
  }

  static addFormerTypes(resource, types) {
    removed.addFormerTypes(resource, JSON.parse(types));
  }

  static reference(number, path) {
    return references.add(go.element(number), path);
  }

  static resolve(stack, text) {
    return `${resolveUnderLock(stack, text)}`;
  }

  // Node.js keeps the one that the program had when it started jsii.
  static workingDirectory(host) {
    go.connect(host);
    return process.cwd();
  }

  static locate(node, host) {
    go.connect(host);
    return JSON.stringify({ app: stacks.appId(node), path: node.path });
  }

  static makeAddressesStable(node) {
    addresses.makeStable(node);
  }

  // These take an element's number, and answer in JSON text, since jsii drops the nulls in an object.
  static describe(number) {
    const element = go.element(number);
    return toText(element.describe(unresolvedOverrides(element.cdktfStack)));
  }

  static render(number) {
    return JSON.stringify(stacks.render(go.element(number).cdktfStack));
  }
}

module.exports = { Calls, ...constructs };
for (const [name, type] of Object.entries(module.exports)) {
  type[Symbol.for("jsii.rtti")] = { fqn: `kubesynth.${name}`, version: "1.0.0" };
}
