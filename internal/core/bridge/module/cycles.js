// Narrows a finished stack down to the blocks that may be in a cycle, which in most stacks is none. Go reads their expressions exactly.
"use strict";

const addressLike = /(?:data\.|ephemeral\.)?[A-Za-z_][\w-]*\.[\p{L}_][\p{L}\p{N}_-]*/gu;

// Returns a template that refers to what a value does. These two lists hold bare addresses.
const asTemplate = (text, [top, inner]) => ((top === "depends_on" || top === "lifecycle" && inner === "replace_triggered_by") && !text.includes("${") ? `\${${text}}` : text);

class Dependencies {
  // By address: Go's check.Block, and the addresses that it may refer to.
  #blocks = new Map();

  constructor(declared) {
    this.declared = declared;
  }

  #of(address) {
    return this.#blocks.get(address) ?? this.#blocks.set(address, { values: [], mentions: new Set() }).get(address);
  }

  addValue(address, path, text) {
    const template = asTemplate(text, path);
    const mentions = /[$%]\{/.test(template) ? template.match(addressLike)?.filter((other) => this.declared.has(other)) : undefined;
    if (mentions?.length > 0) {
      const block = this.#of(address);
      block.values.push({ path: path.map(String), text: template });
      mentions.forEach((other) => block.mentions.add(other));
    }
  }

  addProvider(address, provider) {
    Object.assign(this.#of(address), { provider }).mentions.add(provider);
  }

  addIterators(address, iterators) {
    if (this.#blocks.has(address)) {
      this.#of(address).iterators = iterators;
    }
  }

  // What is left once every block that waits for nothing has been taken away, again and again.
  suspects() {
    const blocks = this.#blocks;
    const waiting = new Map();
    for (const [address, { mentions }] of blocks) {
      mentions.forEach((other) => (waiting.get(other) ?? waiting.set(other, []).get(other)).push(address));
    }
    const free = [...waiting.keys()].filter((address) => !blocks.has(address));
    for (const done of free) {
      for (const address of waiting.get(done) ?? []) {
        const { mentions } = blocks.get(address);
        if (mentions.delete(done) && mentions.size === 0) {
          free.push(address);
        }
      }
    }
    return [...blocks].filter(([, { mentions }]) => mentions.size > 0).map(([address, { mentions, ...block }]) => ({ ...block, address }));
  }
}

module.exports = { Dependencies };
