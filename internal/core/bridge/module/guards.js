// Shows Go an outline of an app's stacks, and adds the guards that it works out to their JSON.
"use strict";
const go = require("./go");
const { isPlain } = require("./objects");
const { Deferred } = require("./patches");
const stacks = require("./stacks");

const dataOf = (value) => (typeof value?.toJSON === "function" ? value.toJSON() : value);
const listOf = (blocks) => [blocks ?? []].flat();
const mapValues = (object, change) => Object.fromEntries(Object.entries(object ?? {}).map(([key, value]) => [key, change(value, key)]));

// Turns dotted paths into nested maps, in which true ends a path.
function treeOf(paths) {
  const root = new Map();
  for (const names of paths.map((path) => path.split("."))) {
    const last = names.pop();
    names.reduce((node, name) => node.get(name) ?? node.set(name, new Map()).get(name), root).set(last, true);
  }
  return root;
}

// Returns what keep has of a value, less what drop has. It is undefined if that is nothing.
function outline(value, keep, drop) {
  if (keep === true && !drop || !isPlain(value) && !Array.isArray(value)) {
    return value;
  }
  if (Array.isArray(value)) {
    const items = value.map((item) => outline(item, keep, drop)).filter((item) => item !== undefined);
    return items.length > 0 ? items : undefined;
  }
  if (Object.keys(value).some((key) => key.startsWith("&{"))) {
    return value; // A token for a whole map.
  }
  const keys = keep === true ? Object.keys(value) : [...keep.keys()];
  const entries = keys
    .filter((key) => value[key] !== undefined && drop?.get(key) !== true)
    .map((key) => [key, outline(value[key], keep === true || keep.get(key), drop?.get(key))])
    .filter(([, kept]) => kept !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

// Go's inspect.Outlined.
function describe({ stack, json }, keepOf, drop) {
  const outlinesOf = (byId, type) => {
    const keep = keepOf(type);
    const cut = (body) => outline(body, keep, drop) ?? {};
    return mapValues(byId, (body) => cut(body instanceof Deferred ? body.part(cut) : body));
  };
  return {
    path: stack.node.path,
    id: stack.node.id,
    dependencies: stack.dependencies.map(({ node }) => node.id),
    providers: Object.keys(json.provider ?? {}),
    json: { provider: mapValues(json.provider, (blocks) => listOf(blocks).map((body) => outline(body, keepOf("provider")) ?? {})), locals: json.locals, output: json.output, moved: listOf(json.moved), removed: listOf(json.removed), resource: mapValues(json.resource, outlinesOf) },
  };
}

// Returns a copy of a value, with another at a path in it.
function edited(value, [step, ...rest], other) {
  return step === undefined ? other : Object.assign(Array.isArray(value) ? [...value] : { ...value }, { [step]: edited(value?.[step], rest, other) });
}

// guards is Go's inspect.Guards.
function merge(json, guards) {
  for (const keyword of ["resource", "data"]) {
    for (const [address, body] of Object.entries(guards[keyword] ?? {})) {
      const [type, id] = address.split(".");
      ((json[keyword] ??= {})[type] ??= {})[id] = body;
    }
  }
  if (guards.locals) {
    json.locals = { ...json.locals, ...guards.locals };
  }
  for (const [keyword, blocks] of Object.entries(guards.lists ?? {})) {
    json[keyword] = [...listOf(json[keyword]), ...blocks];
  }
  for (const { address, path, value } of guards.edits ?? []) {
    const [type, id] = address.split(".");
    if (type === "provider") {
      json.provider[id] = edited(listOf(json.provider[id]), path, value);
      continue;
    }
    const body = json.resource[type][id];
    json.resource[type][id] = { toJSON: () => edited(dataOf(body), path, value) };
  }
}

// rendered has a { stack, json } for each stack of the app. The result has errors, and a function that adds one stack's guards to its json.
function guardsOf(app, rendered) {
  const wanted = JSON.parse(go.ask("outline"));
  if (!wanted.keep || rendered.length === 0) {
    return { errors: [], addTo: () => {} };
  }
  const keepOf = (type) => treeOf([...wanted.keep, ...(wanted.keepOfType[type] ?? [])]);
  const drop = treeOf(wanted.drop);
  const reply = JSON.parse(go.ask("guard", JSON.stringify({ app: stacks.appId(app.node), stacks: rendered.map((each) => describe(each, keepOf, drop)) })));
  return { errors: stacks.errorsOf(reply.verdict, rendered[0].stack), addTo: (stack, json) => merge(json, reply.guards[stack.node.path] ?? {}) };
}

module.exports = { guardsOf };
