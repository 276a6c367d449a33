// cdktf's HCL renderer garbles strings and drops whole blocks. Go writes a stack's HCL from its JSON instead.
"use strict";
const { TerraformDataSource, TerraformProvider, TerraformResource } = require("cdktf");
const constructs = require("./constructs");
const go = require("./go");
const { isPlain } = require("./objects");
const { elementsOf, hintsOf, replaceToHcl } = require("./patches");
const stacks = require("./stacks");

const isOurs = (element) => Object.values(constructs).some((type) => element instanceof type);

const classes = { resource: TerraformResource, data: TerraformDataSource, provider: TerraformProvider };

// Such a class has attributes, but does not say which are blocks.
const isJsonOnly = (element, { prototype }) =>
  element.synthesizeAttributes !== prototype.synthesizeAttributes && element.synthesizeHclAttributes === prototype.synthesizeHclAttributes;

// Adds the blocks among some hints to an outline, which is Go's hcl.Outline.
function addBlocks(outline, hints) {
  for (const [name, hint] of Object.entries(isPlain(hints) ? hints : {})) {
    if (hint?.isBlock && hint.value !== undefined) {
      outline[name] ??= Object.create(null);
      [hint.value].flat().forEach((nested) => addBlocks(outline[name], nested));
    }
  }
}

// The outline of each type that another library has put in the stack.
function outlinesOf(elements) {
  const outlines = {};
  for (const [keyword, type] of Object.entries(classes)) {
    for (const element of elements.filter((candidate) => candidate instanceof type && !isJsonOnly(candidate, type))) {
      addBlocks((outlines[`${keyword}.${element.terraformResourceType}`] ??= Object.create(null)), hintsOf(element));
    }
  }
  return outlines;
}

// What the cdktf CLI reads in place of the JSON: the terraform block, and cdktf's comments.
function metadataOf(configuration) {
  const comments = (data, labels) =>
    labels === 0 ? { "//": data?.["//"] } : data && Object.fromEntries(Object.entries(data).map(([label, inner]) => [label, comments(inner, labels - 1)]));
  const { terraform, resource, data, module } = configuration;
  return { ...comments(configuration, 0), terraform, resource: comments(resource, 2), data: comments(data, 2), module: comments(module, 1) };
}

// configuration is the stack's JSON, as plain data.
function hclOf(stack, configuration) {
  const elements = elementsOf(stack);
  const ours = elements.filter(isOurs).map((element) => element.describe({}).number);
  const outlines = outlinesOf(elements.filter((element) => !isOurs(element)));
  return { hcl: go.ask("hcl", JSON.stringify({ path: stack.node.path, configuration, ours, outlines })), metadata: metadataOf(configuration) };
}

replaceToHcl(go.isConnected, (stack) => hclOf(stack, JSON.parse(JSON.stringify(stacks.render(stack)))));

module.exports = { hclOf };
