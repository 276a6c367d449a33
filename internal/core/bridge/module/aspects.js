// jsii drops the place of a panic in an aspect, and never answers Node.js. So during a synth, Go's side of the bridge makes each visit.
"use strict";
const { Aspects } = require("cdktf");
const go = require("./go");

let guarding = false;
// cdktf tells aspects apart by their identity.
const guards = new WeakMap();

function withGuarding(on, run) {
  const before = guarding;
  guarding = on;
  try {
    return run();
  } finally {
    guarding = before;
  }
}

function guard(aspect) {
  if (!guards.has(aspect)) {
    guards.set(aspect, { visit: (construct) => withGuarding(false, () => go.ask("visit", aspect, construct)) });
  }
  return guards.get(aspect);
}

const { get: all } = Object.getOwnPropertyDescriptor(Aspects.prototype, "all");
Object.defineProperty(Aspects.prototype, "all", {
  get() {
    return guarding ? all.call(this).map(guard) : all.call(this);
  },
});

module.exports = { guardingAspects: (run) => withGuarding(true, run) };
