// The one validation of each stack, through which Go runs its rules.
"use strict";
const crypto = require("crypto");
const cdktf = require("cdktf");
const go = require("./go");
const synthesizer = require("./synthesizer");

const appIds = new WeakMap();
const validations = new WeakMap();

// Random, since Go's state may outlive this process.
function appId(node) {
  if (!appIds.has(node.root)) {
    appIds.set(node.root, crypto.randomUUID());
  }
  return appIds.get(node.root);
}

// cdktf runs it after the aspects, and before it writes anything.
class Validation {
  elements = new Set();
  done = false;
  #warned = new Set();

  constructor(stack) {
    this.stack = stack;
  }

  validate() {
    this.done = true;
    if (this.elements.size === 0) {
      return [];
    }
    const attached = new Map(this.stack.node.findAll().map((construct) => [construct.node.path, construct]));
    const elements = [...this.elements].filter((element) => attached.get(element.node.path) === element).map((element) => element.describe());
    const description = { app: appId(this.stack.node), path: this.stack.node.path, elements, writesHcl: synthesizer.writesHcl };
    const { errors, warnings } = JSON.parse(go.ask("inspect", this.stack, JSON.stringify(description)));
    for (const { path, text } of warnings ?? []) {
      if (!this.#warned.has(path + text)) {
        this.#warned.add(path + text);
        cdktf.Annotations.of(attached.get(path) ?? this.stack).addWarning(text);
      }
    }
    return errors ?? [];
  }
}

function adopt(stack) {
  if (!validations.has(stack)) {
    const validation = new Validation(stack);
    validations.set(stack, validation);
    stack.node.addValidation(validation);
    synthesizer.install(stack, validation.elements);
  }
  return validations.get(stack);
}

const add = (stack, element) => adopt(stack).elements.add(element);

// cdktf stops at the first stack that fails. This goes on to check the rest, so that one report covers all.
function synth(app) {
  const ours = app.node.findAll().filter(cdktf.TerraformStack.isStack).map(adopt);
  ours.forEach((validation) => (validation.done = false));
  try {
    app.synth();
  } catch (failure) {
    if (!app.skipValidation && ours.some((validation) => validation.done)) {
      for (const validation of ours.filter(({ done }) => !done)) {
        try {
          cdktf.Testing.synth(validation.stack, true);
        } catch {
          // Go has the findings.
        }
      }
    }
    throw failure;
  }
}

module.exports = { add, appId, synth };
