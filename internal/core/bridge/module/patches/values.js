// The few methods of cdktf that lose or garble a value. tf/garbles_test.go has a case for each.
"use strict";
const { Fn, TerraformOutput, TerraformVariable, Token } = require("cdktf");
const { dependable } = require("cdktf/lib/tfExpression");
const { deepMerge } = require("cdktf/lib/util");

// cdktf takes a default of 0, false or "" for none.
const { lookup } = Fn;
Fn.lookup = (map, key, fallback) => (fallback === undefined || fallback === null ? lookup(map, key) : Fn._lookup(map, key, [fallback]));

// cdktf turns the keys in a variable's default to snake case.
TerraformVariable.prototype.toTerraform = function () {
  return { variable: { [this.friendlyUniqueId]: deepMerge(this.synthesizeAttributes(), this.rawOverrides) } };
};

// cdktf drops an output's precondition, and writes its dependencies as templates, which Terraform refuses.
const { synthesizeAttributes } = TerraformOutput.prototype;
TerraformOutput.prototype.synthesizeAttributes = function () {
  const precondition = this.precondition && [{ condition: this.precondition.condition, error_message: this.precondition.errorMessage }];
  return { ...synthesizeAttributes.call(this), depends_on: this.dependsOn?.map(dependable), precondition };
};

// cdktf takes any data with the key "fqn" for a construct, and keeps only that entry.
TerraformOutput.prototype.isITerraformAddressable = (value) =>
  typeof value === "object" && value !== null && "fqn" in value && Object.getOwnPropertyDescriptor(value, "fqn")?.value === undefined;

// cdktf refuses the values that it puts into a map token wherever it meets them, so they must be ones that no user writes.
Token.NUMBER_MAP_TOKEN_VALUE = -1.2345678987654321e300;
Token.STRING_MAP_TOKEN_VALUE = Token.ANY_MAP_TOKEN_VALUE = "{a value of a map token}";
