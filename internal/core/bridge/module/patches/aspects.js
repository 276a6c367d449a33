// Runs an app's aspects. jsii drops the place of a panic in one, and never answers Node.js, so Go's side of the bridge makes each visit.
"use strict";
const { Aspects } = require("cdktf");
const { invokeAspects } = require("cdktf/lib/synthesize/synthesizer");
const go = require("../go");

const unchanged = (aspects) => aspects;
// What cdktf is shown of a construct's aspects.
let shown = unchanged;

function showing(how, run) {
  const before = shown;
  shown = how;
  try {
    return run();
  } finally {
    shown = before;
  }
}

const { get: all } = Object.getOwnPropertyDescriptor(Aspects.prototype, "all");
Object.defineProperty(Aspects.prototype, "all", {
  get() {
    return shown(all.call(this));
  },
});

// Runs the aspects of all stacks, and then next, in which a synthesizer does not run them again. It is told whether there were any.
function runAspects(stacks, next) {
  // cdktf tells aspects apart by their identity.
  const proxies = new Map();
  const proxyOf = (aspect) => {
    if (!proxies.has(aspect)) {
      proxies.set(aspect, { visit: (construct) => showing(unchanged, () => go.ask("visit", aspect, construct)) });
    }
    return proxies.get(aspect);
  };
  showing((aspects) => aspects.map(proxyOf), () => stacks.forEach((stack) => invokeAspects(stack)));
  return showing((aspects) => aspects.filter((aspect) => !proxies.has(aspect)), () => next(proxies.size > 0));
}

module.exports = { runAspects };
