// What is known of each app and stack, and the calls by which Go runs its rules on them.
"use strict";
const crypto = require("crypto");
const cdktf = require("cdktf");
const go = require("./go");
const { localsIn } = require("./locals");
const { toText } = require("./objects");
const { assemble, followSettings, prepareStack, runBefore, stackOverrides } = require("./patches");

// By root. An id is random, since Go's state may outlive this process.
const appIds = new WeakMap();
// By stack: its elements of ours, and the warnings that it has.
const states = new WeakMap();
let inspectsOnValidation = true;

function appId({ root }) {
  if (!appIds.has(root)) {
    followSettings(root);
    appIds.set(root, crypto.randomUUID());
  }
  return appIds.get(root);
}

function stateOf(stack) {
  if (!states.has(stack)) {
    appId(stack.node);
    states.set(stack, { ours: new Set(), warned: new Set() });
    // For what validates one stack, as cdktf's Testing does.
    stack.node.addValidation({ validate: () => (inspectsOnValidation ? askInspect(stack, [stack], false).map(({ text }) => text) : []) });
  }
  return states.get(stack);
}

// For an app's synth, which inspects all stacks at once.
function withoutInspection(run) {
  inspectsOnValidation = false;
  try {
    return run();
  } finally {
    inspectsOnValidation = true;
  }
}

// cdktf's Testing, and a program that reads a stack itself, start with these.
runBefore(["prepareStack", "toTerraform"], go.settle);

const isOverridden = (stack, method) => stack[method] !== cdktf.TerraformStack.prototype[method];

const prepare = (stack) => (isOverridden(stack, "prepareStack") ? stack.prepareStack() : prepareStack(stack));

function render(stack) {
  const { ours } = stateOf(stack);
  return ours.size > 0 && !isOverridden(stack, "toTerraform") ? assemble(stack, ours) : stack.toTerraform();
}

// Go's synthesis.Stack.
function describe(stack) {
  const overrides = stackOverrides(stack);
  const inTree = new Set(stack.node.findAll());
  const dependencies = new Set(stack.dependencies);
  dependencies.forEach((dependency) => dependency.dependencies.forEach((further) => dependencies.add(further)));
  const members = [...stateOf(stack).ours].filter((element) => inTree.has(element)).map((element) => ({ logicalId: element.friendlyUniqueId, ...element.describe(overrides) }));
  return {
    path: stack.node.path,
    members,
    locals: localsIn(stack, [...inTree], overrides, () => members.map(({ number }) => go.attributeText(number))),
    dependencies: [...dependencies].map((dependency) => dependency.node.path),
  };
}

// Gives the warnings of Go's verdict, and returns its errors, each with its stack. What is in no stack goes to fallback.
function report({ errors, warnings }, fallback) {
  const constructs = new Map((errors ?? warnings) && fallback.node.root.node.findAll().map((construct) => [construct.node.path, construct]));
  const homeOf = (path) => constructs.get(path)?.node.scopes.findLast(cdktf.TerraformStack.isStack);
  for (const { path, text } of warnings ?? []) {
    const construct = homeOf(path) ? constructs.get(path) : fallback;
    const { warned } = stateOf(homeOf(path) ?? fallback);
    if (!warned.has(construct.node.path + text)) {
      warned.add(construct.node.path + text);
      cdktf.Annotations.of(construct).addWarning(text);
    }
  }
  return (errors ?? []).map(({ path, text }) => ({ stack: homeOf(path) ?? fallback, text }));
}

function askInspect(scope, stacks, whole) {
  go.settle();
  const described = stacks.map(describe).filter(({ members }) => members.length > 0);
  return report(JSON.parse(go.ask("inspect", toText({ app: appId(scope.node), stacks: described, whole }))), stacks.at(-1));
}

const asLine = ({ stack, text }) => `[${stack.node.path}] ${text}`;

module.exports = {
  add: (stack, element) => stateOf(stack).ours.add(element),
  appId,
  // Whether the app has one of our constructs, or was given to one of our functions.
  isKnown: (app) => appIds.has(app),
  prepare,
  render,
  withoutInspection,
  // These return errors, as the lines of cdktf's report.
  errorsOf: (verdict, fallback) => report(verdict, fallback).map(asLine),
  inspect: (app, stacks) => askInspect(app, stacks, true).map(asLine),
  checkFinished: (stack, finished) => (finished ? report(JSON.parse(go.ask("checkFinished", JSON.stringify({ app: appId(stack.node), finished }))), stack).map(asLine) : []),
};
