// Picks from a finished stack what Go must look at: check.Block. Most stacks have nothing, and cost no call.
"use strict";
const cdktf = require("cdktf");
const { Dependencies } = require("./cycles");
const { escapesRead } = require("./patches");

// How many names follow each keyword, and the first word of its blocks' addresses.
const keywords = { resource: [2], data: [2, "data"], ephemeral: [2, "ephemeral"], module: [1, "module"], locals: [1, "local"], variable: [1, "var"], output: [1, "output"], provider: [1, "provider"] };

// Terraform takes these members of a block as they are.
const notTemplates = { "": ["//", "depends_on"], module: ["source", "version"], output: ["description"], variable: ["description", "type"] };

const plainReference = /(?<!\$)\$\{((?:data\.|ephemeral\.)?[\w-]+\.[\w-]+)(?:\.[\w-]+|\[\d+\])*\}/g;
const suspicious = /[$%]\{|tftoken|e\+[23]\d\d|-81095|-922337203685477|\$jsii\.|VGZUb2tlbl|RmVG9rZW5b|UZlRva2VuW/i;

function* blocksOf(json) {
  for (const [keyword, [depth, word]] of Object.entries(keywords)) {
    for (const [name, named] of Object.entries(json[keyword] ?? {})) {
      if (keyword === "provider" && Array.isArray(named)) {
        yield* named.map((body, label) => ({ keyword, address: providerAddress(name, body?.alias), holder: named, label }));
      } else if (depth === 2) {
        yield* Object.keys(named ?? {}).map((label) => ({ keyword, address: `${word ? `${word}.` : ""}${name}.${label}`, holder: named, label }));
      } else {
        yield { keyword, address: `${word}.${name}`, holder: json[keyword], label: name };
      }
    }
  }
}

const providerAddress = (name, alias) => `provider.${name}${alias ? `.${alias}` : ""}`;

// The address of the provider block through which a resource is made.
const providerOf = (address, body) => `provider.${body?.provider ?? address.split(".").at(-2).split("_")[0]}`;

function pick(keyword, address, body, declared, dependencies) {
  const block = { values: [], iterators: [], count: body?.count !== undefined, forEach: body?.for_each !== undefined, sensitive: keyword === "provider" || body?.sensitive === true };
  const consider = (value, path) => {
    const text = typeof value === "string" ? value : String(value);
    if (text.includes("{") || path[1] === "replace_triggered_by") {
      dependencies.addValue(address, path, text);
    }
    if (suspicious.test(text) && suspicious.test(keyword === "variable" ? text : text.replace(plainReference, (all, address) => (declared.has(address) ? " " : all)))) {
      block.values.push({ path: path.map(String), text });
    }
  };
  const skipped = keyword === "locals" ? [] : [...notTemplates[""], ...(notTemplates[keyword] ?? [])];
  const path = [];
  const walk = (value) => {
    if (typeof value !== "object" || value === null) {
      consider(value, path);
      return;
    }
    for (const key of Object.keys(value)) {
      if (path.length === 0 && skipped.includes(key)) {
        continue;
      }
      if (path.at(-1) === "dynamic" || key === "iterator") {
        block.iterators.push(key === "iterator" ? `${value[key]}` : key);
      }
      consider(key, path);
      path.push(key);
      walk(value[key]);
      path.pop();
    }
  };
  walk(body);
  if (keyword !== "locals" && Array.isArray(body?.depends_on)) {
    body.depends_on.forEach((other, index) => dependencies.addValue(address, ["depends_on", index], `${other}`));
  }
  if (keywords[keyword][0] === 2) {
    dependencies.addProvider(address, providerOf(address, body));
  }
  dependencies.addIterators(address, block.iterators);
  return block;
}

// Constructs outside every stack, whose aspects cdktf never runs. The first stack in each reports it.
function idleAspects(stack) {
  const outside = stack.node.scopes.slice(0, stack.node.scopes.findIndex(cdktf.TerraformStack.isStack));
  return outside.filter((scope) => cdktf.Aspects.of(scope).all.length > 0 && scope.node.findAll().find(cdktf.TerraformStack.isStack).node === stack.node).map((scope) => scope.node.path);
}

// Returns what finds the construct of an address. Those of different sorts may have the same id.
function constructPaths(stack) {
  const byId = new Map();
  for (const element of stack.node.findAll().filter(cdktf.TerraformElement.isTerraformElement)) {
    const id = cdktf.TerraformProvider.isTerraformProvider(element) ? providerAddress(element.terraformResourceType, element.alias) : element.friendlyUniqueId;
    byId.set(id, [...(byId.get(id) ?? []), element]);
  }
  return (address) => {
    const candidates = byId.get(address) ?? byId.get(address.split(".").at(-1)) ?? [];
    return (candidates.find((element) => address.includes(`${element.terraformResourceType}.`)) ?? candidates[0] ?? stack).node.path;
  };
}

// Looks at each block of a stack's JSON, a deferred one when it is written. Once all are, the
// result gives Go's synthesis.Finished, or undefined if there is nothing to look at.
function watch(stack, json) {
  const all = [...blocksOf(json)];
  const declared = new Set(all.filter(({ keyword }) => keyword !== "output" && keyword !== "provider").map(({ address }) => address));
  const blocks = new Map();
  const dependencies = new Dependencies(declared);
  for (const { keyword, address, holder, label } of all) {
    const see = (body) => {
      const block = pick(keyword, address, body, declared, dependencies);
      if (block.values.length > 0) {
        blocks.set(address, { ...block, address });
      }
      return body;
    };
    const held = holder[label];
    if (typeof held?.toJSON === "function") {
      holder[label] = { toJSON: () => see(held.toJSON()) };
    } else {
      see(held);
    }
  }
  return () => {
    const finished = { path: stack.node.path, idleAspects: idleAspects(stack), escapesRead: [...(escapesRead.get(stack) ?? [])].sort() };
    const suspects = dependencies.suspects();
    if (blocks.size + suspects.length > 0) {
      const pathOf = constructPaths(stack);
      const withConstruct = (block) => ({ ...block, construct: pathOf(block.address) });
      return { ...finished, declared: [...declared], blocks: [...blocks.values()].map(withConstruct), suspects: suspects.map(withConstruct) };
    }
    return finished.idleAspects.length + finished.escapesRead.length > 0 ? finished : undefined;
  };
}

module.exports = { watch };
