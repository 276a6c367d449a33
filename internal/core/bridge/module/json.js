"use strict";
const fs = require("fs");

// A stack may hold secrets, so only its owner may read the file.
function openPrivately(file) {
  fs.rmSync(file, { force: true });
  return fs.openSync(file, "wx", 0o600);
}

function writeText(file, text) {
  const descriptor = openPrivately(file);
  try {
    fs.writeFileSync(descriptor, text);
  } finally {
    fs.closeSync(descriptor);
  }
}

// Writes the bytes that cdktf would, with sorted keys, but without holding the whole text in memory.
function writeJSON(file, data) {
  const descriptor = openPrivately(file);
  let text = "";
  // The same few keys make up most of a stack.
  const labels = new Map();
  const label = (key) => labels.get(key) ?? labels.set(key, `${JSON.stringify(key)}: `).get(key);
  const write = (value, indent) => {
    value = typeof value?.toJSON === "function" ? value.toJSON() : value;
    if (typeof value !== "object" || value === null) {
      text += JSON.stringify(value);
      return;
    }
    const isArray = Array.isArray(value);
    const keys = isArray ? value.keys() : Object.keys(value).sort();
    const inner = `${indent}  `;
    let separator = "";
    text += isArray ? "[" : "{";
    for (const key of keys) {
      if (value[key] !== undefined) {
        text += separator + inner + (isArray ? "" : label(key));
        write(value[key], inner);
        separator = ",";
      }
    }
    text += indent + (isArray ? "]" : "}");
    if (text.length > 1 << 14) {
      fs.writeFileSync(descriptor, text);
      text = "";
    }
  };
  try {
    write(data, "\n");
    fs.writeFileSync(descriptor, text);
  } finally {
    fs.closeSync(descriptor);
  }
}

module.exports = { writeJSON, writeText };
