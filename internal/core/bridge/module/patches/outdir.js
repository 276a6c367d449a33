// cdktf.json names the output folder, but only the CLI tells an app.
"use strict";
const fs = require("fs");
const path = require("path");
const { App, Manifest } = require("cdktf");
const go = require("../go");

// Gives that folder to an app that the program has created with cdktf's default.
function followSettings(app) {
  if (!App.isApp(app) || app.outdir !== "cdktf.out" || process.env.CDKTF_OUTDIR !== undefined) {
    return;
  }
  const outdir = go.ask("outputSetting", process.cwd());
  if (path.resolve(outdir) !== path.resolve(app.outdir)) {
    try {
      [path.join(app.outdir, Manifest.stacksFolder), app.outdir].forEach((folder) => fs.rmdirSync(folder));
    } catch {
      // An earlier synth has files in them.
    }
    app.outdir = app.manifest.outdir = outdir;
  }
}

module.exports = { followSettings };
