// cdktf's resolver copies every value of a stack three times, which for a literal changes nothing
// and is most of a large synth. These versions of a stack's prepareStack and toTerraform give the
// same results, but show the resolver only the values that may hold a token.
"use strict";
const { TerraformElement, TerraformStack, Token } = require("cdktf");
const { resolve, view } = require("./objects");

// True of all that the resolver might change or refuse, and of a little more.
function needsResolving(value) {
  switch (typeof value) {
    case "string":
      return /\{|[-+.|\d]e|Map Token Value/.test(value);
    case "number":
      return !(Math.abs(value) < 1e200) || value === Token.NUMBER_MAP_TOKEN_VALUE;
    case "object":
      if (Array.isArray(value)) {
        return value.some((element) => element === undefined || needsResolving(element));
      }
      return value !== null && (!isPlain(value) || "resolve" in value || Object.keys(value).some(needsResolving));
    default:
      return typeof value === "function";
  }
}

const isPlain = (value) => typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;

// Returns the values that need resolving, and the rest as JSON with a numbered gap for each.
// A gap cannot be mistaken, since no text with a brace remains.
function split(data) {
  const values = [];
  const literal = JSON.stringify(data, function (key) {
    return needsResolving(this[key]) ? `{${values.push(this[key]) - 1}` : this[key];
  });
  return { values, literal };
}

function join(data, values) {
  if (typeof data === "string" && data[0] === "{") {
    return values[data.slice(1)];
  }
  for (const key of typeof data === "object" && data !== null ? Object.keys(data) : []) {
    data[key] = join(data[key], values);
  }
  return data;
}

function elementsOf(construct, elements = []) {
  if (TerraformElement.isTerraformElement(construct)) {
    elements.push(construct);
  }
  construct.node.children.filter((child) => !TerraformStack.isStack(child)).forEach((child) => elementsOf(child, elements));
  return elements;
}

function* resourcesIn(data) {
  for (const byId of Object.values(isPlain(data.resource) ? data.resource : {})) {
    for (const id of Object.keys(isPlain(byId) ? byId : {})) {
      yield [byId, id];
    }
  }
}

function prepareStack(stack) {
  stack.ensureBackendExists();
  for (const element of elementsOf(stack)) {
    split(element.toTerraform()).values.forEach((value) => resolve(stack, value, true));
  }
}

// cdktf assembles the stack from stand-ins, in which a resource of ours is one key that holds its
// values to resolve. In the result that resource has a toJSON, so that it takes memory only while it is written.
function assemble(stack, ours, whole = new Set()) {
  const abridged = new Map();
  const abridge = (element) => {
    const fragment = element.toTerraform();
    for (const [byId, id] of whole.has(element) ? [] : resourcesIn(fragment)) {
      const { values, literal } = split(byId[id]);
      const key = `values ${abridged.size}`;
      abridged.set(key, { element, literal });
      byId[id] = { [key]: { ...values } };
    }
    return fragment;
  };
  const [anyOfOurs] = ours;
  const childless = view(anyOfOurs, { node: { children: [] } });
  const children = elementsOf(stack).map((element) => {
    const toMetadata = () => element.toMetadata();
    return ours.has(element)
      ? { __proto__: childless, toMetadata, toTerraform: () => abridge(element) }
      : view(element, { node: view(element.node, { children: [] }), toMetadata, toTerraform: () => element.toTerraform() });
  });
  const result = view(stack, { node: view(stack.node, { children }) }).toTerraform();

  const before = whole.size;
  for (const [byId, id] of resourcesIn(result)) {
    const body = byId[id];
    const keys = Object.keys(body ?? {});
    if (keys.length === 1 && abridged.has(keys[0])) {
      byId[id] = { toJSON: () => join(JSON.parse(abridged.get(keys[0]).literal), body[keys[0]]) };
    } else {
      // Something was merged into it, such as an override on the stack, so cdktf must see it whole.
      keys.filter((key) => abridged.has(key)).forEach((key) => whole.add(abridged.get(key).element));
    }
  }
  return whole.size === before ? result : assemble(stack, ours, whole);
}

module.exports = { prepareStack, assemble };
