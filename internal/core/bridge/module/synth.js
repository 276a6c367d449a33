// An app's synth, in place of cdktf's, which checks and writes stack by stack. Here every step covers all stacks
// before the next begins, and files go to a staging folder, which Go moves into the output once all has passed.
"use strict";
const fs = require("fs");
const path = require("path");
const { AnnotationMetadataEntryType: levels, Manifest, TerraformStack } = require("cdktf");
const { watch } = require("./finished");
const go = require("./go");
const { guardsOf } = require("./guards");
const { hclOf } = require("./hcl");
const { writeJSON, writeText } = require("./json");
const { appValidationFailure, hasOwnSynthesizer, prepareStack, replaceSynth, runAspects, stackValidationFailure, synthesizerOf } = require("./patches");
const stacks = require("./stacks");

// A function of Go's panicked, and so never answered. Go has reported that, and is now closing jsii.
const isInterrupted = (failure) => /Interrupted before callback returned/.test(failure.message);

// Runs a stack's validations and copies its assets. It returns the report of a failure.
function runSynthesizer(stack, session) {
  try {
    synthesizerOf(stack).synthesize(session);
    return [];
  } catch (failure) {
    if (isInterrupted(failure) || failure.syscall) {
      throw failure;
    }
    return [failure.message];
  }
}

const annotationsOf = (stack) =>
  stack.node.findAll().flatMap(({ node }) =>
    node.metadata
      .filter(({ type }) => Object.values(levels).includes(type))
      .map(({ type, data, trace }) => ({ constructPath: node.path, level: type, message: data, stacktrace: trace })),
  );

// Throws if there is a report, an error of Go's or an error annotation. The cdktf CLI asks a synth to go on
// after such an annotation, and then refuses to deploy, but Terraform would take the files.
function stopOnErrors(app, errors, reports = []) {
  const annotated = annotationsOf(app).filter(({ level }) => level === levels.ERROR);
  const all = [
    ...(errors.length > 0 ? [stackValidationFailure(errors.join("\n  ")).message] : []),
    ...new Set(reports),
    ...(annotated.length > 0 ? ['Encountered Annotations with level "ERROR":', ...annotated.map((a) => `[${a.constructPath}] ${a.message}`)] : []),
  ];
  if (all.length > 0) {
    throw new Error(all.join("\n"));
  }
}

// Our rules come last, and so see what the program's aspects, validations and synthesizers have left.
function validate(app, all, session) {
  go.settle();
  all.forEach(stacks.prepare);
  const reports = runAspects(all, (anyRan) => {
    go.settle();
    // cdktf would miss a reference between stacks that an aspect adds, and read it as one within the stack.
    if (anyRan && all.length > 1) {
      all.forEach(prepareStack);
    }
    return stacks.withoutInspection(() => all.flatMap((stack) => runSynthesizer(stack, session)));
  });
  const ofApp = app.skipValidation ? [] : app.node.validate();
  if (ofApp.length > 0) {
    reports.push(appValidationFailure(ofApp.join("\n  ")).message);
  }
  stopOnErrors(app, app.skipValidation ? [] : stacks.inspect(app, all), reports);
}

// The settings of a stack's local backend, which is also what Terraform takes if there is none.
const localBackend = ({ terraform }) => (terraform?.backend || terraform?.cloud ? terraform.backend?.local : {});

const textsOf = (settings) => settings && Object.fromEntries(Object.entries(settings).filter(([, value]) => typeof value === "string"));

function writeInto(outdir, app) {
  const all = app.node.findAll().filter(TerraformStack.isStack);
  const manifest = new Manifest(app.manifest.version, outdir, app.hclOutput);
  const fileOf = (stack, key = "synthesizedStackPath") => path.join(outdir, manifest.forStack(stack)[key]);
  validate(app, all, { outdir, manifest, skipValidation: app.skipValidation });

  // A synthesizer of the program's own decides whether its stack has a file, and what JSON is in it.
  const rendered = all
    .filter((stack) => stack.node.id in manifest.stacks && fs.existsSync(fileOf(stack)))
    .map((stack) => ({ stack, json: hasOwnSynthesizer(stack) && !app.hclOutput ? JSON.parse(fs.readFileSync(fileOf(stack), "utf8")) : stacks.render(stack) }));
  const guards = guardsOf(app, rendered);

  const errors = rendered.flatMap(({ stack, json }) => {
    // The check of the finished stack sees each block as its JSON is written, so that comes first for HCL too.
    const finished = watch(stack, json);
    guards.addTo(stack, json);
    writeJSON(fileOf(stack), json);
    return app.skipValidation ? [] : stacks.checkFinished(stack, finished());
  });
  stopOnErrors(app, [...guards.errors, ...errors]);

  for (const { stack } of rendered) {
    if (app.hclOutput) {
      const { hcl, metadata } = hclOf(stack, JSON.parse(fs.readFileSync(fileOf(stack), "utf8")));
      writeText(fileOf(stack), hcl);
      writeJSON(fileOf(stack, "stackMetadataPath"), metadata);
    }
    manifest.forStack(stack).annotations = annotationsOf(stack);
  }
  manifest.writeToFile();
  return { manifest, rendered };
}

function synth(app) {
  const outdir = path.resolve(app.outdir);
  const staging = go.ask("stage", outdir);
  try {
    const { manifest, rendered } = writeInto(staging, app);
    const written = rendered.map(({ stack, json }) => ({ id: stack.node.id, dir: path.join(outdir, manifest.forStack(stack).workingDirectory), local: textsOf(localBackend(json)) }));
    go.ask("publish", JSON.stringify({ workingDirectory: process.cwd(), outdir, stacks: written }));
    app.manifest.stacks = manifest.stacks;
  } catch (failure) {
    if (isInterrupted(failure)) {
      fs.rmSync(staging, { recursive: true, force: true });
      process.exit();
    }
    go.ask("discard");
    throw failure.syscall ? new Error(`cannot write ${app.outdir}, which stays as it was: ${failure.message}`) : failure;
  }
}

replaceSynth(stacks.isKnown, synth);
