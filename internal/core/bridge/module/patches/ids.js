// A stack's methods that the program may override, and that cdktf calls while Go holds its lock.
"use strict";
const { TerraformElement } = require("cdktf");
const go = require("../go");

const isOverridden = (stack, method) => Object.hasOwn(stack, method);

const { get: logicalId } = Object.getOwnPropertyDescriptor(TerraformElement.prototype, "friendlyUniqueId");
Object.defineProperty(TerraformElement.prototype, "friendlyUniqueId", {
  get() {
    const asksProgram = !this._friendlyUniqueId && !this._logicalIdOverride && (isOverridden(this.cdktfStack, "getLogicalId") || isOverridden(this.cdktfStack, "allocateLogicalId"));
    return asksProgram ? go.lending(() => logicalId.call(this)) : logicalId.call(this);
  },
});
