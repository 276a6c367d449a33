// All that replaces a method of cdktf or reaches below its public API lies in this folder, and is reached through this file.
"use strict";
const { name, version } = require("cdktf/package.json");

// cdktn is the core of the fork CDK Terrain.
const tested = { cdktf: "0.21", cdktn: "0.24" };

if (!version.startsWith(`${tested[name]}.`)) {
  throw new Error(
    `kubesynth patches cdktf ${tested.cdktf}, and has not been tested with ${name} ${version}. ` +
      `Run "go get github.com/hashicorp/terraform-cdk-go/cdktf@v${tested.cdktf}.0", or upgrade kubesynth.`,
  );
}

// cdktf's outputs call this function, which Node.js 22 warns about and Node.js 23 lacks.
require("util").isArray = Array.isArray;

require("./ids");
require("./templates");
require("./values");

module.exports = {
  ...require("./aspects"),
  ...require("./literals"),
  ...require("./operands"),
  ...require("./outdir"),
  ...require("./synth"),
  ...require("./views"),
};
