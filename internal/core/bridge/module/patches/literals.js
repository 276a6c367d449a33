// cdktf's resolver copies every value of a stack three times, which for a literal changes nothing
// and is most of a large synth. These versions of a stack's prepareStack and toTerraform give the
// same results, but show the resolver only the values that may hold a token.
"use strict";
const { TerraformElement, TerraformResource, TerraformStack } = require("cdktf");
const addresses = require("../addresses");
const { isPlain, resolve } = require("../objects");
const { view } = require("./views");

// True of all that the resolver might change or refuse, and of a little more.
function needsResolving(value) {
  switch (typeof value) {
    case "string":
      return /\{|e\+298/.test(value);
    case "number":
      return !(Math.abs(value) < 1e200);
    case "object":
      if (Array.isArray(value)) {
        return value.some((element) => element === undefined || needsResolving(element));
      }
      return value !== null && (!isPlain(value) || "resolve" in value || Object.keys(value).some(needsResolving));
    default:
      return typeof value === "function";
  }
}

function resolveSparingly(data, resolveOne) {
  if (needsResolving(data)) {
    return resolveOne(data);
  }
  if (Array.isArray(data)) {
    return data.map((element) => resolveSparingly(element, resolveOne));
  }
  const result = isPlain(data) ? {} : data;
  for (const key of isPlain(data) ? Object.keys(data) : []) {
    result[key] = resolveSparingly(data[key], resolveOne);
  }
  return result;
}

function elementsOf(construct, elements = []) {
  if (TerraformElement.isTerraformElement(construct)) {
    elements.push(construct);
  }
  construct.node.children.filter((child) => !TerraformStack.isStack(child)).forEach((child) => elementsOf(child, elements));
  return elements;
}

function prepareStack(stack) {
  stack.ensureBackendExists();
  const prepare = (value) => resolve(stack, value, true);
  for (const element of elementsOf(stack)) {
    try {
      resolveSparingly(element.split?.()?.rest ?? element.toTerraform(), prepare);
    } catch (failure) {
      throw new Error(`${element.node.path}: ${failure.message.split("\nObject creation stack")[0]}`);
    }
  }
}

// A resource that is resolved when it is written, and so takes memory only then.
class Deferred {
  constructor(element) {
    this.element = element;
  }

  toJSON() {
    return this.part((body) => body);
  }

  // Resolves only what a function picks from the body.
  part(pick) {
    const { cdktfStack: stack, terraformResourceType: type, friendlyUniqueId: id } = this.element;
    // cdktf resolves each element, and then the whole stack.
    const resolved = (fragment) => resolveSparingly(pick(fragment.resource[type][id]), (value) => resolve(stack, resolve(stack, value)));
    const parts = this.element.split();
    const attributes = parts && JSON.parse(parts.attributes);
    // Both may have a lifecycle, which cdktf merges.
    if (!parts || Object.keys(parts.rest.resource[type][id]).some((key) => Object.hasOwn(attributes, key))) {
      return resolved(this.element.toTerraform());
    }
    return { ...pick(attributes), ...resolved(parts.rest) };
  }
}

// cdktf assembles the stack without the bodies of our resources, which then take their places.
// whole has those that it must see after all, since something else is merged into them.
function assemble(stack, ours, whole = new Set()) {
  const children = [];
  const deferred = [];
  for (const element of elementsOf(stack)) {
    const { overrides, imports, moved } = ours.has(element) ? element.toMetadata() : {};
    const defers = ours.has(element) && TerraformResource.isTerraformResource(element) && !imports && !moved && !whole.has(element);
    if (defers) {
      deferred.push(element);
    }
    const moves = defers ? addresses.moves(element) : undefined;
    if (!defers || overrides || moves) {
      const toTerraform = () => (defers ? { moved: moves } : element.toTerraform());
      children.push(view(element, { node: view(element.node, { children: [] }), toMetadata: () => element.toMetadata(), toTerraform }));
    }
  }
  const result = view(stack, { node: view(stack.node, { children }) }).toTerraform();

  const before = whole.size;
  for (const element of deferred) {
    const byId = isPlain((result.resource ??= {})) && (result.resource[element.terraformResourceType] ??= {});
    const id = element.friendlyUniqueId;
    if (isPlain(byId) && !(id in byId) && !id.includes("{")) {
      byId[id] = new Deferred(element);
    } else {
      whole.add(element);
    }
  }
  return whole.size === before ? result : assemble(stack, ours, whole);
}

module.exports = { Deferred, elementsOf, prepareStack, assemble };
