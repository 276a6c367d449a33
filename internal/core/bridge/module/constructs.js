// The classes behind generated structs. Each holds its attributes, so that cdktf reads them without calling Go.
"use strict";
const cdktf = require("cdktf");
const addresses = require("./addresses");
const go = require("./go");
const { isPlain, resolve, toText } = require("./objects");
const references = require("./references");
const stacks = require("./stacks");

const holdingAttributes = (Base) =>
  class extends Base {
    #number;
    #hidesAttributes = false;

    // A resource's type and provider come beside its config, which most then lack: jsii is slow to pass a struct.
    constructor(scope, id, host, number, config, type, providerName) {
      const stack = cdktf.TerraformStack.of(scope);
      const identity = type && { terraformResourceType: type, terraformGeneratorMetadata: { providerName } };
      super(scope, id, { ...config, ...identity, dependsOn: localDependencies(stack, config?.dependsOn) });
      this.#number = number;
      go.register(this, number, host);
      stacks.add(stack, this);
    }

    // The result is a new object each time, since cdktf merges overrides into it.
    synthesizeAttributes() {
      return this.#hidesAttributes ? {} : JSON.parse(go.attributeText(this.#number));
    }

    // Returns the resolved attributes as JSON text, and toTerraform's result without them. It is undefined if cdktf must see them.
    split() {
      const isMerged = Object.keys(this.rawOverrides).length > 0;
      const attributes = isMerged || !(this instanceof Resource) ? undefined : references.resolveIn(this.cdktfStack, go.attributeText(this.#number));
      if (attributes === undefined) {
        return undefined;
      }
      this.#hidesAttributes = true;
      try {
        return { attributes, rest: this.toTerraform() };
      } finally {
        this.#hidesAttributes = false;
      }
    }

    toTerraform() {
      dropForeignDependencies(this);
      return super.toTerraform();
    }

    // A stack's HCL is made from its JSON, so there is no other form.
    toHclTerraform() {
      return this.toTerraform();
    }

    // What the rules need to know beside the config: Go's synthesis.Member.
    describe(ofStack) {
      const byId = ofStack[cdktf.TerraformResource.isTerraformResource(this) ? "resource" : "data"]?.[this.terraformResourceType];
      const overrides = [this.rawOverrides, byId?.[this.friendlyUniqueId]].filter((members) => isPlain(members) && Object.keys(members).length > 0);
      const overridden = Object.assign({}, ...overrides);
      const ignored = [this.lifecycle?.ignoreChanges, overridden.lifecycle?.ignore_changes].flat().filter((path) => typeof path === "string");
      return {
        number: this.#number,
        path: this.node.path,
        overrides: overrides.length > 0 ? overrides : undefined,
        provider: `${overridden.provider ?? this.provider?.fqn ?? this.terraformGeneratorMetadata?.providerName}`,
        repeated: [this.count, this.forEach, overridden.count, overridden.for_each].some((argument) => argument !== undefined) || undefined,
        ignoreChanges: ignored.length > 0 ? ignored : undefined,
      };
    }
  };

// Terraform refuses a depends_on that leads into another stack, which is what cdktf would write.
// Such a dependency becomes one between the stacks.
function localDependencies(stack, given) {
  const local = given?.filter((dependency) => {
    const home = dependency.cdktfStack ?? stack;
    if (home !== stack && Object.hasOwn(stack, "addDependency")) {
      go.lending(() => stack.addDependency(home));
    } else if (home !== stack) {
      stack.addDependency(home);
    }
    return home === stack;
  });
  return local?.length === 0 && given.length > 0 ? undefined : local;
}

// The same for what SetDependsOn was given. Resolving such a reference has already tied the stacks.
function dropForeignDependencies(element) {
  const isLocal = (address) => !`${resolve(element.cdktfStack, address)}`.includes("data.terraform_remote_state.cross-stack-reference-input-");
  if (element.dependsOn && element.cdktfStack.dependencies.length > 0 && !element.dependsOn.every(isLocal)) {
    const local = element.dependsOn.filter(isLocal);
    element.dependsOn = local.length > 0 ? local : undefined;
  }
}

class Resource extends holdingAttributes(cdktf.TerraformResource) {
  #move = {};
  #inStableScope = addresses.areStable(this.node);
  #idIsOverridden = false;
  // It is empty for a resource that keeps cdktf's id.
  #stableId;

  get friendlyUniqueId() {
    if (this.#stableId === undefined) {
      this.#stableId = this.#inStableScope && !this.#idIsOverridden ? go.ask("stableId", toText(super.describe({}))) : "";
      if (this.#stableId) {
        addresses.record(this);
      }
    }
    return this.#stableId || super.friendlyUniqueId;
  }

  // cdktf would turn the name of each unset one to snake case too, each time that it reads the resource.
  get terraformMetaArguments() {
    return Object.fromEntries(Object.entries(super.terraformMetaArguments).filter(([, value]) => value !== undefined));
  }

  get address() {
    return `${this.terraformResourceType}.${this.friendlyUniqueId}`;
  }

  get addressByPath() {
    return `${this.terraformResourceType}.${super.friendlyUniqueId}`;
  }

  get movesAway() {
    return this.#move.movedTo !== undefined;
  }

  overrideLogicalId(id) {
    super.overrideLogicalId(id);
    this.#idIsOverridden = true;
  }

  resetOverrideLogicalId() {
    super.resetOverrideLogicalId();
    this.#idIsOverridden = false;
  }

  toTerraform() {
    const fragment = super.toTerraform();
    return { ...fragment, moved: addresses.moves(this, fragment.moved) };
  }

  moveFromId(id) {
    super.moveFromId(id);
    this.#move = { movedFrom: id };
  }

  moveToId(id) {
    super.moveToId(id);
    this.#move = { movedTo: id };
  }

  // cdktf itself refuses a target of another type.
  moveTo(target, index) {
    super.moveTo(target, index);
    this.#move = { movedTo: `${this.terraformResourceType}.${target}` };
  }

  describe(ofStack) {
    return { ...super.describe(ofStack), ...this.#move, pathId: this.#stableId ? super.friendlyUniqueId : undefined };
  }
}

class DataSource extends holdingAttributes(cdktf.TerraformDataSource) {}

class Module extends holdingAttributes(cdktf.TerraformModule) {}

// cdktf predates ephemeral resources. One is a data source with another keyword in its block and its address.
class Ephemeral extends holdingAttributes(cdktf.TerraformDataSource) {
  toTerraform() {
    return { ephemeral: super.toTerraform().data };
  }

  get fqn() {
    return cdktf.Token.asString(this.#reference(""));
  }

  interpolationForAttribute(path) {
    return this.#reference(`${this.forEach ? ".*" : ""}.${path}`);
  }

  // It names no stack, since an ephemeral value cannot cross into another.
  #reference(suffix) {
    return cdktf.ref(`ephemeral.${this.terraformResourceType}.${this.friendlyUniqueId}${suffix}`);
  }
}

class Provider extends holdingAttributes(cdktf.TerraformProvider) {
  get alias() {
    return super.synthesizeAttributes().alias;
  }

  synthesizeAttributes() {
    return protectKeys(super.synthesizeAttributes());
  }

  describe(ofStack) {
    return { ...super.describe(ofStack), provider: this.fqn };
  }
}

// Hides maps in tokens where cdktf would turn their keys to snake case, as it does throughout a
// provider block: AWS_PROFILE in an environment would become aws_profile.
function protectKeys(data) {
  if (typeof data !== "object") {
    return data;
  }
  if (!Object.keys(data).every((key) => /^[a-z0-9]+(_[a-z0-9]+)*$/.test(key))) {
    return cdktf.Token.asString(data);
  }
  for (const key of Object.keys(data)) {
    data[key] = protectKeys(data[key]);
  }
  return data;
}

module.exports = { Resource, DataSource, Ephemeral, Provider, Module };
