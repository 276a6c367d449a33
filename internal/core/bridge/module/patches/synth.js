// What our own synth takes from cdktf's, and how it gets in its place.
"use strict";
const { App, TerraformStack } = require("cdktf");
const { appValidationFailure, stackValidationFailure } = require("cdktf/lib/errors");
const runtime = require("cdktf/lib/runtime");
const { StackSynthesizer } = require("cdktf/lib/synthesize/synthesizer");
const { view } = require("./views");

// It changes the class, since jsii takes the method that Go calls from there and not from the object.
const replacing = ({ prototype }, method) => (applies, ours) => {
  const cdktfs = prototype[method];
  prototype[method] = function () {
    return applies(this) ? ours(this) : cdktfs.call(this);
  };
};

const hasOwnSynthesizer = (stack) => !(stack.synthesizer instanceof StackSynthesizer);

// cdktf's synthesizer gets an empty stack to write.
const synthesizerOf = (stack) => (hasOwnSynthesizer(stack) ? stack.synthesizer : new StackSynthesizer(view(stack, { toTerraform: () => ({}) }), true));

// What an official binding tells cdktf's renderer. It calls every list of objects a block, and says only to
// listMapperHcl which ones are attributes. Those are left out here: an empty one means something, and no block does not.
function hintsOf(element) {
  const { listMapperHcl } = runtime;
  runtime.listMapperHcl = (mapper, isBlock) => (isBlock === false ? () => undefined : listMapperHcl(mapper, isBlock));
  try {
    return element.synthesizeHclAttributes();
  } finally {
    runtime.listMapperHcl = listMapperHcl;
  }
}

// Has some methods of every stack call a function first.
function runBefore(methods, first) {
  for (const method of methods) {
    const own = TerraformStack.prototype[method];
    TerraformStack.prototype[method] = function (...args) {
      first();
      return own.apply(this, args);
    };
  }
}

module.exports = {
  runBefore,
  replaceSynth: replacing(App, "synth"),
  replaceToHcl: replacing(TerraformStack, "toHclTerraform"),
  appValidationFailure,
  stackValidationFailure,
  hasOwnSynthesizer,
  synthesizerOf,
  hintsOf,
};
