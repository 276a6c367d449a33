// Calls into Go, and the attributes that it has sent.
"use strict";

let host;
let stale = false;
let unsettled = false;
// Both by the number that Go gave the element.
const elements = new Map();
const attributeTexts = new Map();

// A callback cannot throw, so its first character says whether it failed.
function ask(method, ...args) {
  const reply = host[method](...args);
  if (reply[0] === "!") {
    throw new Error(reply.slice(1));
  }
  return reply.slice(1);
}

// Runs what may call the program's own code, and so our constructs, while a call from Go holds the lock.
function lending(run, token) {
  const isLent = host !== undefined && ask("lend", token);
  try {
    return run();
  } finally {
    if (isLent) {
      ask("reclaim");
    }
  }
}

function connect(itsHost) {
  if (!host) {
    host = itsHost;
    ask("started");
  }
}

function register(element, number, itsHost) {
  connect(itsHost);
  elements.set(number, element);
  stale = true;
}

// Has Go finish what its calls have only recorded, which may add constructs.
function settle() {
  if (unsettled) {
    unsettled = false;
    ask("settle");
  }
}

function attributeText(number) {
  while (stale) {
    const lines = ask("changes").split("\n");
    for (let i = 1; i < lines.length; i += 2) {
      attributeTexts.set(Number(lines[i]), lines[i + 1]);
    }
    stale = lines[0] === "more";
  }
  return attributeTexts.get(number);
}

module.exports = { ask, lending, connect, isConnected: () => host !== undefined, register, attributeText, settle, element: (number) => elements.get(number), invalidate: () => (stale = unsettled = true) };
