// The removed blocks by which Terraform forgets an object under a type that it may have had before.
"use strict";
const { TerraformElement, TerraformResource } = require("cdktf");
const { isPlain } = require("./objects");
const { stackOverrides } = require("./patches");

const ID = "kubesynth-former-types";

// A stack has at most one. It reads addresses only when the stack is written, since a program may still change them.
class FormerTypes extends TerraformElement {
  byResource = new Map();

  toTerraform() {
    const stack = this.cdktfStack;
    const overrides = stackOverrides(stack);
    if (isPlain(overrides.removed)) {
      stack.addOverride("removed", [overrides.removed]); // cdktf joins two lists, but would lose an object.
    }
    const resources = stack.node.findAll().filter(TerraformResource.isTerraformResource);
    // Terraform refuses to forget an address that is in use, and the program's own removed block decides.
    const taken = new Set([
      ...resources.map((resource) => `${resource.terraformResourceType}.${resource.friendlyUniqueId}`),
      ...Object.entries(overrides.resource ?? {}).flatMap(([type, byId]) => Object.keys(byId ?? {}).map((id) => `${type}.${id}`)),
      ...[overrides.removed ?? []].flat().map((block) => block?.from),
    ]);
    const former = resources.flatMap((resource) =>
      (this.byResource.get(resource) ?? []).flatMap((type) =>
        // The second id is that of the construct's path, which the state holds until the resource has moved.
        [resource.friendlyUniqueId, stack.getLogicalId(resource)].map((id) => `${type}.${id}`),
      ),
    );
    const removed = [...new Set(former)].filter((from) => !taken.has(from)).map((from) => ({ from, lifecycle: { destroy: false } }));
    return removed.length > 0 ? { removed } : {};
  }
}

function addFormerTypes(resource, types) {
  const stack = resource.cdktfStack;
  const { byResource } = stack.node.tryFindChild(ID) ?? new FormerTypes(stack, ID);
  byResource.set(resource, [...(byResource.get(resource) ?? []), ...types]);
}

module.exports = { addFormerTypes };
