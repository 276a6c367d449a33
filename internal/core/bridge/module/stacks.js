// The one validation of each stack, through which Go runs its rules.
"use strict";
const crypto = require("crypto");
const cdktf = require("cdktf");
const go = require("./go");
const { stackOverrides, toText } = require("./objects");
const synthesizer = require("./synthesizer");

const apps = new WeakMap();
const validations = new WeakMap();

function appOf(node) {
  if (!apps.has(node.root)) {
    // The id is random, since Go's state may outlive this process. awaited has the validations that the
    // running synth has yet to reach, and begun is set until it reaches the first.
    apps.set(node.root, { id: crypto.randomUUID(), awaited: new Set(), begun: false });
  }
  return apps.get(node.root);
}

// cdktf runs it after the stack's aspects, and before it writes the stack's file.
class Validation {
  elements = new Set();
  #warned = new Set();

  constructor(stack) {
    this.stack = stack;
    this.app = appOf(stack.node);
  }

  // A synth prepares all its stacks before it validates one.
  prepared() {
    if (!this.app.begun) {
      this.app.awaited.clear();
      this.app.begun = true;
    }
    if (this.#attached().length > 0) {
      this.app.awaited.add(this);
    }
  }

  #attached() {
    const inTree = new Set(this.stack.node.findAll());
    return [...this.elements].filter((element) => inTree.has(element));
  }

  // Go's element.Stack.
  describe() {
    const overrides = stackOverrides(this.stack);
    const dependencies = new Set(this.stack.dependencies);
    dependencies.forEach((stack) => stack.dependencies.forEach((further) => dependencies.add(further)));
    return {
      path: this.stack.node.path,
      members: this.#attached().map((element) => ({ logicalId: element.friendlyUniqueId, ...element.describe(overrides) })),
      dependencies: [...dependencies].map((stack) => stack.node.path),
    };
  }

  validate() {
    const { app } = this;
    app.awaited.delete(this);
    const stack = this.describe();
    if (stack.members.length === 0) {
      return [];
    }
    const turn = { app: app.id, stack, first: app.begun, last: app.awaited.size === 0 };
    app.begun = false;
    return this.#report(go.ask("inspect", toText(turn)));
  }

  // It runs before the stack's file replaces the last one.
  checkFinished(finished) {
    const errors = finished ? this.#report(go.ask("checkFinished", JSON.stringify({ app: this.app.id, finished }))) : [];
    if (errors.length > 0) {
      throw new Error(`Validation failed with the following errors:${errors.map((error) => `\n  [${this.stack.node.path}] ${error}`).join("")}`);
    }
  }

  // Gives the warnings of Go's verdict, and returns its errors.
  #report(verdict) {
    const { errors, warnings } = JSON.parse(verdict);
    const constructs = new Map(warnings && this.stack.node.root.node.findAll().map((construct) => [construct.node.path, construct]));
    for (const { path, text } of warnings ?? []) {
      // Only what is in a stack can carry an annotation.
      const home = constructs.get(path)?.node.scopes.findLast(cdktf.TerraformStack.isStack);
      adopt(home ?? this.stack).warn(home ? constructs.get(path) : this.stack, text);
    }
    return errors ?? [];
  }

  warn(construct, text) {
    if (!this.#warned.has(construct.node.path + text)) {
      this.#warned.add(construct.node.path + text);
      cdktf.Annotations.of(construct).addWarning(text);
      // The manifest has taken the annotations of a stack that is already written.
      this.stack.node.root.manifest?.stacks[this.stack.node.id]?.annotations.push({ constructPath: construct.node.path, level: cdktf.AnnotationMetadataEntryType.WARN, message: text });
    }
  }
}

function adopt(stack) {
  if (!validations.has(stack)) {
    const validation = new Validation(stack);
    validations.set(stack, validation);
    stack.node.addValidation(validation);
    synthesizer.install(stack, validation.elements, validation);
  }
  return validations.get(stack);
}

const awaited = (node) => [...appOf(node).awaited];

// cdktf stops at the first stack that fails. This goes on to check the rest, so that one report covers all.
function synth(app) {
  app.node.findAll().filter(cdktf.TerraformStack.isStack).forEach(adopt);
  try {
    app.synth();
  } catch (failure) {
    // A function of Go's panicked, and so never answered. Go has reported that, and is now closing jsii.
    if (/Interrupted before callback returned/.test(failure.message)) {
      process.exit();
    }
    for (const validation of appOf(app.node).begun ? [] : awaited(app.node)) {
      try {
        cdktf.Testing.synth(validation.stack, true);
      } catch {
        // Go has the findings.
      }
    }
    throw failure;
  }
}

module.exports = {
  add: (stack, element) => adopt(stack).elements.add(element),
  appId: (node) => appOf(node).id,
  render: (stack) => synthesizer.render(stack, adopt(stack).elements),
  awaited,
  synth,
};
