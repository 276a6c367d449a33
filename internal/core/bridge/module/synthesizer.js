// cdktf writes a file in place, so a full disk would cut it short. Here it writes under another
// name, and the finished file is renamed.
"use strict";
const fs = require("fs");
const path = require("path");
const { Manifest, TerraformStack } = require("cdktf");
const { StackSynthesizer } = require("cdktf/lib/synthesize/synthesizer");
const { guardingAspects } = require("./aspects");
const { watch } = require("./finished");
const { writeJSON } = require("./json");
const literals = require("./literals");
const { view } = require("./objects");

// The variable by which a stack sets up its own synthesizer.
const continuesOnErrors = process.env.CDKTF_CONTINUE_SYNTH_ON_ERROR_ANNOTATIONS !== undefined;

// Terraform ignores a name that starts with a dot.
const staged = (file) => path.join(path.dirname(file), `.${path.basename(file)}.partial`);

const explained = (failure, file) => (failure.syscall ? new Error(`cannot write ${file}, which stays as it was: ${failure.message}`) : failure);

const isOverridden = (stack, method) => stack[method] !== TerraformStack.prototype[method];

const render = (stack, ours) => (ours.size > 0 && !isOverridden(stack, "toTerraform") ? literals.assemble(stack, ours) : stack.toTerraform());

// It runs cdktf's synthesizer, and so its aspects, validations, assets and annotations.
class Synthesizer {
  constructor(stack, ours, validation) {
    this.stack = stack;
    this.ours = ours;
    this.validation = validation;
  }

  synthesize(session) {
    const { stack, ours } = this;
    // The manifest names the file. cdktf's stacks ask the environment instead, and so miss the app's config.
    const writesHcl = session.manifest.hclOutput;
    let entry, stagedEntry, json;
    // The entry is made on demand, since it records the stack's dependencies as aspects leave them.
    const forStack = (asked) => {
      if (asked.node !== stack.node) {
        return session.manifest.forStack(asked);
      }
      entry = session.manifest.forStack(stack);
      return (stagedEntry ??= view(entry, { synthesizedStackPath: staged(entry.synthesizedStackPath), stackMetadataPath: staged(entry.stackMetadataPath) }));
    };
    // cdktf gets an empty stack to write, and writeJSON the real one.
    const toTerraform = () => {
      json = render(stack, ours);
      return {};
    };
    const inner = new StackSynthesizer(view(stack, { toTerraform }), continuesOnErrors);
    const files = () => (entry ? [entry.synthesizedStackPath, entry.stackMetadataPath].map((file) => path.join(session.outdir, file)) : []);
    try {
      guardingAspects(() => inner.synthesize(view(session, { manifest: view(session.manifest, { forStack }) })));
      entry.annotations = stagedEntry.annotations;
      // The check of the finished stack sees each block as its JSON is written, so that comes first for HCL too.
      const finished = watch(stack, json);
      writeJSON(staged(files()[0]), json);
      this.validation.checkFinished(session.skipValidation ? undefined : finished());
      if (writesHcl) {
        const { hcl, metadata } = stack.toHclTerraform();
        fs.writeFileSync(staged(files()[0]), hcl);
        writeJSON(staged(files()[1]), metadata);
      }
      files().slice(0, writesHcl ? 2 : 1).forEach((file) => fs.renameSync(staged(file), file));
    } catch (failure) {
      files().forEach((file) => fs.rmSync(staged(file), { force: true }));
      throw entry ? explained(failure, files()[0]) : failure;
    }
  }
}

function writeManifest() {
  const file = path.join(this.outdir, Manifest.fileName);
  const outdir = staged(file);
  try {
    fs.mkdirSync(outdir, { recursive: true });
    Manifest.prototype.writeToFile.call(view(this, { outdir }));
    fs.renameSync(path.join(outdir, Manifest.fileName), file);
  } catch (failure) {
    throw explained(failure, file);
  } finally {
    fs.rmSync(outdir, { recursive: true, force: true });
  }
}

// ours is the set of the stack's elements of ours, which may still grow. What the program has replaced stays as it is.
function install(stack, ours, validation) {
  if (stack.synthesizer instanceof StackSynthesizer) {
    stack.synthesizer = new Synthesizer(stack, ours, validation);
  }
  if (!isOverridden(stack, "prepareStack")) {
    Object.defineProperty(stack, "prepareStack", {
      value() {
        literals.prepareStack(stack);
        validation.prepared();
      },
    });
  }
  if (stack.node.root.manifest instanceof Manifest) {
    stack.node.root.manifest.writeToFile = writeManifest;
  }
}

module.exports = { install, render };
