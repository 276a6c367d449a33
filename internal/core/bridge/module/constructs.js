// The classes behind generated structs. Each holds its attributes, so that cdktf reads them without calling Go.
"use strict";
const cdktf = require("cdktf");
const go = require("./go");
const { resolve } = require("./objects");
const stacks = require("./stacks");

const holdingAttributes = (Base) =>
  class extends Base {
    #number;
    #overrides;

    constructor(scope, id, config, host, number) {
      const stack = cdktf.TerraformStack.of(scope);
      super(scope, id, { ...config, dependsOn: localDependencies(stack, config.dependsOn) });
      this.#number = number;
      go.register(this, number, host);
      stacks.add(stack, this);
    }

    synthesizeAttributes() {
      return go.attributes(this.#number);
    }

    addOverride(path, value) {
      super.addOverride(path, value);
      (this.#overrides ??= []).push(path);
    }

    toTerraform() {
      dropForeignDependencies(this);
      return super.toTerraform();
    }

    toHclTerraform() {
      const fragment = resolve(this.cdktfStack, this.toTerraform());
      return JSON.parse(go.ask("hcl", this.#number, this.node.path, JSON.stringify(fragment)));
    }

    // What the rules need to know beside the config.
    describe() {
      return { number: this.#number, path: this.node.path, logicalId: this.friendlyUniqueId, overrides: this.#overrides };
    }
  };

// Terraform refuses a depends_on that leads into another stack, which is what cdktf would write.
// Such a dependency becomes one between the stacks.
function localDependencies(stack, given) {
  const local = given?.filter((dependency) => {
    const home = dependency.cdktfStack ?? stack;
    if (home !== stack) {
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

class Resource extends holdingAttributes(cdktf.TerraformResource) {}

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
